package dev.offload.offloading.call;

import java.util.function.Consumer;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Publishers from a function that sees the subscriber as it is. {@code Flux.from} would pass a plain one. */
public final class Publishers {

    private Publishers() {}

    public static <T> Mono<T> mono(Consumer<CoreSubscriber<? super T>> subscribe) {
        return new Mono<>() {
            @Override
            public void subscribe(CoreSubscriber<? super T> subscriber) {
                subscribe.accept(subscriber);
            }
        };
    }

    public static <T> Flux<T> flux(Consumer<CoreSubscriber<? super T>> subscribe) {
        return new Flux<>() {
            @Override
            public void subscribe(CoreSubscriber<? super T> subscriber) {
                subscribe.accept(subscriber);
            }
        };
    }
}
