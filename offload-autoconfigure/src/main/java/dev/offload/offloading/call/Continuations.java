package dev.offload.offloading.call;

import dev.offload.offloading.context.Caller;
import dev.offload.offloading.scheduler.Task;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.ContextView;

/**
 * Brings the signals of an asynchronous client back to the call that subscribed to it. Outside of a call they stay
 * where they are.
 */
public final class Continuations {
    private Continuations() {}

    public static <T> Mono<T> resume(Mono<T> source) {
        return Mono.deferContextual(context -> {
            Call call = subscribingCall(context);
            return call == null
                    ? source
                    : Mono.from(withSubscribersContext(outsideTransaction(call.publish(source), context)));
        });
    }

    /** {@code publish} moves the source to the call, as {@link Call#publish(Flux)} does. */
    public static <T> Flux<T> resume(Flux<T> source, BiFunction<Call, Flux<T>, Flux<T>> publish) {
        return Flux.deferContextual(context -> {
            Call call = subscribingCall(context);
            return call == null
                    ? source
                    : Flux.from(withSubscribersContext(outsideTransaction(publish.apply(call, source), context)));
        });
    }

    /** {@code toFuture()} and {@code subscribe()} hand on no context, so there the subscribing task decides. */
    private static @Nullable Call subscribingCall(ContextView context) {
        if (Caller.of(context) != null) {
            return Call.of(context);
        }
        Task task = Task.current();
        return task != null && task.waitingAncestor() == task && task.owner() instanceof Call call ? call : null;
    }

    /** As without the annotation. The result may be shared with other requests, which must not run in this one's transaction. */
    private static <T> Publisher<T> outsideTransaction(Publisher<T> source, ContextView context) {
        if (PinnedThread.of(context) == null) {
            return source;
        }
        return source instanceof Mono<T> mono
                ? mono.contextWrite(PinnedThread::removeFrom)
                : Flux.from(source).contextWrite(PinnedThread::removeFrom);
    }

    /** The subscriber may have added to the call's context, or be a pipeline that the call only happened to feed. */
    private static <T> Publisher<T> withSubscribersContext(Publisher<T> source) {
        return Operators.<T, T>liftPublisher((lifted, subscriber) -> ContextSwitchSubscriber.ifNeeded(subscriber))
                .apply(source);
    }
}
