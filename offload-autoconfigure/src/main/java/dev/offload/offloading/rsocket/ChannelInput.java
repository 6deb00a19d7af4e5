package dev.offload.offloading.rsocket;

import io.rsocket.Payload;
import java.util.concurrent.atomic.AtomicBoolean;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * A channel's first payload, and then the rest. Spring calls the method from within the first {@code onNext}, and the
 * method may block for its input. So the rest starts when it is asked for, even if that call has not returned.
 */
final class ChannelInput extends Operators.DeferredSubscription implements CoreSubscriber<Payload> {
    private final CoreSubscriber<? super Payload> actual;
    private final Payload first;
    private final Flux<Payload> rest;
    private final AtomicBoolean firstSent = new AtomicBoolean();
    private final AtomicBoolean restStarted = new AtomicBoolean();

    private ChannelInput(CoreSubscriber<? super Payload> actual, Payload first, Flux<Payload> rest) {
        this.actual = actual;
        this.first = first;
        this.rest = rest;
    }

    /** {@code first} must need no release. */
    static Flux<Payload> of(Payload first, Flux<Payload> rest) {
        return new Flux<>() {
            @Override
            public void subscribe(CoreSubscriber<? super Payload> actual) {
                actual.onSubscribe(new ChannelInput(actual, first, rest));
            }
        };
    }

    @Override
    public void request(long amount) {
        boolean isFirst = !firstSent.getAndSet(true);
        long ofRest = isFirst ? amount - 1 : amount;
        if (ofRest > 0) {
            super.request(ofRest);
        }
        if (isFirst) {
            actual.onNext(first);
        }
        if (!restStarted.getAndSet(true)) {
            rest.subscribe(this);
        }
    }

    @Override
    public Context currentContext() {
        return actual.currentContext();
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        set(subscription);
    }

    @Override
    public void onNext(Payload payload) {
        actual.onNext(payload);
    }

    @Override
    public void onError(Throwable error) {
        actual.onError(error);
    }

    @Override
    public void onComplete() {
        actual.onComplete();
    }
}
