package dev.offload.benchmarks.server;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.web.reactive.config.BlockingExecutionConfigurer;
import org.springframework.web.reactive.config.WebFluxConfigurer;

/** Spring's own blocking execution on a metered executor: {@code peer.threads} threads, or virtual ones for 0. */
@Configuration(proxyBeanMethods = false)
public class SpringBlocking implements WebFluxConfigurer {

    private final Executor executor;

    SpringBlocking(MeterRegistry registry, @Value("${peer.threads}") int threads) {
        executor = threads == 0
                ? ExecutorServiceMetrics.monitor(registry, new VirtualThreadTaskExecutor("peer-"), "peer")
                : ExecutorServiceMetrics.monitor(registry, Executors.newFixedThreadPool(threads), "peer");
    }

    @Override
    public void configureBlockingExecution(BlockingExecutionConfigurer configurer) {
        configurer.setExecutor(new TaskExecutorAdapter(executor));
    }
}
