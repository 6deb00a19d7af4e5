package dev.offload.offloading.call;

import dev.offload.offloading.context.Caller;
import dev.offload.offloading.context.RequestInfo;
import dev.offload.offloading.context.ThreadLocals;
import io.micrometer.context.ContextSnapshot.Scope;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.slf4j.MDC;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.core.publisher.Hooks;
import reactor.util.context.Context;

/**
 * Replaces a call's thread-locals while it signals to a subscriber who may be somebody else.
 *
 * <p>Under automatic propagation Reactor does that itself, also behind sinks and caches. Without it, the subscriber's
 * context may be only that of the first of many, as it is behind {@code cache()}. It is then used only if the chain of
 * operators leads straight to the enclosing call or request; any other subscriber gets no thread-locals.
 */
final class ContextSwitchSubscriber<T> implements CoreSubscriber<T>, Scannable {
    private final CoreSubscriber<T> actual;
    private final Context threadLocals;

    private ContextSwitchSubscriber(CoreSubscriber<T> actual, Context threadLocals) {
        this.actual = actual;
        this.threadLocals = threadLocals;
    }

    static <T> CoreSubscriber<T> ifNeeded(CoreSubscriber<T> actual) {
        Context context = actual.currentContext();
        if (Hooks.isAutomaticContextPropagationEnabled()) {
            return Caller.of(context) != null ? actual : new ContextSwitchSubscriber<>(actual, context);
        }
        return new ContextSwitchSubscriber<>(actual, leadsToItsCaller(actual) ? context : Context.empty());
    }

    /** An operator that has many subscribers reports no {@code ACTUAL}, so the walk ends there. */
    private static boolean leadsToItsCaller(CoreSubscriber<?> subscriber) {
        RequestInfo request = Caller.requestOf(subscriber.currentContext());
        Object link = subscriber;
        while (link != null) {
            if (link instanceof OffloadSubscriber || (request != null && request.isServerSubscriber(link))) {
                return true;
            }
            link = link instanceof Scannable operator ? operator.scanUnsafe(Attr.ACTUAL) : null;
        }
        return false;
    }

    @Override
    public Context currentContext() {
        return actual.currentContext();
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        actual.onSubscribe(subscription);
    }

    @Override
    public void onNext(T value) {
        signal(() -> actual.onNext(value));
    }

    @Override
    public void onError(Throwable error) {
        signal(() -> actual.onError(error));
    }

    @Override
    public void onComplete() {
        signal(actual::onComplete);
    }

    private void signal(Runnable signal) {
        // What the task itself put into the MDC is for its own caller only.
        Map<String, String> mdc = Caller.of(threadLocals) == null ? MDC.getCopyOfContextMap() : null;
        if (mdc != null) {
            MDC.clear();
        }
        try (Scope _ = ThreadLocals.setFrom(threadLocals)) {
            signal.run();
        } finally {
            if (mdc != null) {
                MDC.setContextMap(mdc);
            }
        }
    }

    @Override
    @SuppressWarnings("rawtypes")
    public @Nullable Object scanUnsafe(Attr key) {
        if (key == Attr.ACTUAL) {
            return actual;
        }
        return key == Attr.RUN_STYLE ? Attr.RunStyle.SYNC : null;
    }
}
