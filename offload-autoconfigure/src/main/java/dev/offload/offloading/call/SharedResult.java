package dev.offload.offloading.call;

import java.util.regex.Pattern;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.util.context.Context;

/**
 * The operators after a call normally run in its context. Those after {@code cache()} or {@code share()} belong to other
 * requests too, so signals that are bound for one of these are sent with the context put aside.
 */
record SharedResult<T>(CoreSubscriber<T> subscriber) implements CoreSubscriber<T> {

    private static final Pattern NAMES =
            Pattern.compile("reactor\\.core\\.publisher\\.(MonoCache|NextProcessor|FluxPublish\\$|FluxReplay|Sink).*");

    private static final ClassValue<Boolean> SHARES = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return NAMES.matcher(type.getName()).matches();
        }
    };

    /** Wraps the subscriber if its chain ends in an operator that has many subscribers of its own. */
    static <T> CoreSubscriber<T> guard(CoreSubscriber<T> subscriber) {
        Object last = subscriber;
        for (Object next = subscriber; next instanceof Scannable link; next = link.scanUnsafe(Scannable.Attr.ACTUAL)) {
            last = link;
        }
        return SHARES.get(last.getClass()) ? new SharedResult<>(subscriber) : subscriber;
    }

    @Override
    public Context currentContext() {
        return subscriber.currentContext();
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        subscriber.onSubscribe(subscription);
    }

    @Override
    public void onNext(T value) {
        withoutContext(() -> subscriber.onNext(value));
    }

    @Override
    public void onError(Throwable error) {
        withoutContext(() -> subscriber.onError(error));
    }

    @Override
    public void onComplete() {
        withoutContext(subscriber::onComplete);
    }

    private static void withoutContext(Runnable signal) {
        Call call = Call.current();
        if (call == null || call.leftBy == Thread.currentThread()) {
            signal.run();
            return;
        }
        call.context.exit();
        call.leftBy = Thread.currentThread();
        try {
            signal.run();
        } finally {
            call.leftBy = null;
            call.context.enter();
        }
    }
}
