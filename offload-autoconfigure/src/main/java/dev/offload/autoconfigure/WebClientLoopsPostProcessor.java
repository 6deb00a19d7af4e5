package dev.offload.autoconfigure;

import dev.offload.detection.watchdog.NettyLoops;
import dev.offload.detection.watchdog.Watchdog;
import java.util.function.Consumer;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.http.client.reactive.ClientHttpRequest;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.netty.Connection;

/**
 * Registers a client's loops with the watchdog on each call. They cannot be known sooner, as the application can
 * replace the connector after it gets the builder.
 */
final class WebClientLoopsPostProcessor implements BeanPostProcessor {

    private final ObjectProvider<Watchdog> watchdog;

    WebClientLoopsPostProcessor(ObjectProvider<Watchdog> watchdog) {
        this.watchdog = watchdog;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof WebClient.Builder builder && isObservable(bean)) {
            observe(builder);
        } else if (bean instanceof WebClient client && isObservable(bean)) {
            return observe(client.mutate()).build();
        }
        return bean;
    }

    /** A mock or the application's own implementation is left as it is. */
    private boolean isObservable(Object bean) {
        return bean.getClass().getName().startsWith(WebClient.class.getPackageName() + ".DefaultWebClient")
                && watchdog.getObject().isEnabled();
    }

    private WebClient.Builder observe(WebClient.Builder builder) {
        Watchdog target = watchdog.getObject();
        Consumer<ClientHttpRequest> register = request -> {
            if (request.getNativeRequest() instanceof Connection connection) {
                target.watch(NettyLoops.of(connection.channel()));
            }
        };
        return builder.defaultRequest(call -> call.httpRequest(register));
    }
}
