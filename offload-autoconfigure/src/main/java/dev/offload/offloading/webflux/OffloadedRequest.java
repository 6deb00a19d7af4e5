package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import java.lang.reflect.Method;
import org.reactivestreams.Publisher;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.server.ServerWebExchange;

/** A route's request, whose body is decoded and delivered on the call's scheduler. */
final class OffloadedRequest {

    private OffloadedRequest() {}

    static ServerRequest of(ServerRequest request, Call call) {
        if (!request.getClass().getName().startsWith("org.springframework.web.")) {
            // A wrapper may supply the body in its own way, so only its results can be moved.
            return Proxies.of(
                    request,
                    result -> result instanceof ServerWebExchange exchange
                            ? new OffloadedExchange(exchange, call)
                            : Homecoming.result(call, result));
        }
        SingletonSupplier<ServerRequest> rebuilt = SingletonSupplier.of(() -> {
            boolean multipart = request.headers()
                    .contentType()
                    .filter(type -> type.getType().equals("multipart"))
                    .isPresent();
            return ServerRequest.create(
                    new OffloadedExchange(request.exchange(), call),
                    multipart ? Homecoming.readers(request.messageReaders()) : request.messageReaders());
        });
        return Proxies.of(request, method -> waits(method) ? rebuilt.obtain() : request, result -> result);
    }

    private static boolean waits(Method method) {
        return Publisher.class.isAssignableFrom(method.getReturnType())
                || method.getName().equals("body")
                || method.getName().equals("exchange");
    }
}
