package dev.offload.benchmarks.micro;

import dev.offload.Offload;
import dev.offload.autoconfigure.MethodsAutoConfiguration;
import dev.offload.autoconfigure.SchedulersAutoConfiguration;
import dev.offload.benchmarks.server.ItemService;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;

/** A small Spring context with the starter's default scheduler, metered for Prometheus. */
@State(Scope.Benchmark)
public class Application {

    private final ConfigurableApplicationContext context = new SpringApplicationBuilder(Beans.class)
            .web(WebApplicationType.NONE)
            .logStartupInfo(false)
            .run();

    final Offload offload = context.getBean(Offload.class);
    final ItemService service = context.getBean(ItemService.class);

    public Application() {
        MeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        context.getBeanProvider(MeterBinder.class).forEach(binder -> binder.bindTo(registry));
    }

    @TearDown
    public void close() {
        context.close();
    }

    @Import(ItemService.class)
    @ImportAutoConfiguration({SchedulersAutoConfiguration.class, MethodsAutoConfiguration.class})
    static class Beans {}
}
