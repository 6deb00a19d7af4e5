package dev.offload.offloading.call;

import dev.offload.offloading.call.Crossing.Shape;
import dev.offload.offloading.context.ContextCapture;
import dev.offload.offloading.context.TaskContext;
import dev.offload.offloading.scheduler.Command;
import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.Task;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** The way onto one scheduler. Each subscription to what it returns is one {@link Call}. */
public final class Hop {

    final Pool pool;
    private final ContextCapture contexts;

    Hop(Pool pool, ContextCapture contexts) {
        this.pool = pool;
        this.contexts = contexts;
    }

    public String schedulerName() {
        return pool.settings().name();
    }

    /** Creates the source and subscribes to it on the scheduler. It must send one value at most. */
    public <T> Mono<T> mono(Operation operation, Function<Call, ? extends Publisher<? extends T>> source) {
        Task assembler = Task.current();
        return Publishers.mono(
                subscriber -> cross(operation, source, Shape.MONO, assembler, SharedResult.guard(subscriber)));
    }

    /** Creates the source, subscribes to it, asks it for more and cancels it on the scheduler. */
    public <T> Flux<T> flux(Operation operation, Function<Call, ? extends Publisher<? extends T>> source) {
        Task assembler = Task.current();
        return Publishers.flux(
                subscriber -> cross(operation, source, Shape.FLUX, assembler, SharedResult.guard(subscriber)));
    }

    /** As {@link #mono}, for the server's own subscription to a request: nobody shares it, and the server drains it. */
    public <T> Mono<T> request(Operation operation, Function<Call, ? extends Publisher<? extends T>> source) {
        return Publishers.mono(subscriber -> cross(operation, source, Shape.REQUEST, null, subscriber));
    }

    void execute(Operation operation, Runnable work) {
        pool.submit(new Command(pool, new Call(pool, operation, capture(Context.empty())), work));
    }

    private <T> void cross(
            Operation operation,
            Function<Call, ? extends Publisher<? extends T>> source,
            Shape shape,
            @Nullable Task assembler,
            CoreSubscriber<? super T> subscriber) {
        Context subscribers = subscriber.currentContext();
        Task parent = parent(subscribers, assembler);
        TaskContext context = capture(subscribers);
        Mono<TaskContext> withUser = context.withUser();
        if (withUser == null) {
            new Crossing<T>(new Call(pool, operation, context), subscriber, source, shape).admit(parent);
            return;
        }
        withUser.flatMapMany(complete -> Publishers.<T>flux(inner ->
                        new Crossing<T>(new Call(pool, operation, complete), inner, source, shape).admit(parent)))
                .subscribe(subscriber);
    }

    private TaskContext capture(Context subscriber) {
        Call running = Call.current();
        return contexts.capture(
                subscriber, running == null || running.leftBy == Thread.currentThread() ? null : running.context);
    }

    /** The task that may be waiting for a new call: the one that subscribes to it, encloses it, or assembled it. */
    private static @Nullable Task parent(Context subscriber, @Nullable Task assembler) {
        Call enclosing = Call.of(subscriber);
        return enclosing != null && Task.current() == null ? enclosing.latest : Task.currentOr(assembler);
    }
}
