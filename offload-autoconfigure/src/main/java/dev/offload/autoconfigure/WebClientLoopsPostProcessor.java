package dev.offload.autoconfigure;

import dev.offload.detection.watchdog.NettyLoops;
import dev.offload.detection.watchdog.Watchdog;
import java.util.function.Consumer;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.http.client.reactive.ClientHttpRequest;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.netty.Connection;

/**
 * Registers a client's loops with the watchdog on each call. They cannot be known sooner, as the application can
 * replace the connector after it gets the builder.
 */
final class WebClientLoopsPostProcessor extends WebClientPostProcessor {
    WebClientLoopsPostProcessor(ObjectProvider<Watchdog> watchdog) {
        super(builder -> observe(builder, watchdog.getObject()));
    }

    private static void observe(WebClient.Builder builder, Watchdog watchdog) {
        Consumer<ClientHttpRequest> register = request -> {
            if (request.getNativeRequest() instanceof Connection connection) {
                watchdog.watch(NettyLoops.of(connection.channel()));
            }
        };
        if (watchdog.isEnabled()) {
            builder.defaultRequest(call -> call.httpRequest(register));
        }
    }
}
