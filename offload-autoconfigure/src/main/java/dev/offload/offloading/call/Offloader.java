package dev.offload.offloading.call;

import dev.offload.offloading.context.Caller;
import dev.offload.offloading.context.ContextCapture;
import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.RunnableTask;
import dev.offload.offloading.scheduler.Task;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** Starts calls on one scheduler. Each subscription to a publisher that it returns is one {@link Call}. */
public final class Offloader {
    final Pool pool;
    private final ContextCapture contexts;

    Offloader(Pool pool, ContextCapture contexts) {
        this.pool = pool;
        this.contexts = contexts;
    }

    public String schedulerName() {
        return pool.settings().name();
    }

    /** Creates the source and subscribes to it on the scheduler. It must send one value at most. */
    public <T> Mono<T> mono(Operation operation, Function<Call, ? extends Publisher<? extends T>> source) {
        Task assembler = Task.current();
        return Mono.deferContextual(
                context -> MonoOffload.create(source, newCall(operation, context, assembler, null)));
    }

    /** Creates the source, subscribes to it, requests from it and cancels it on the scheduler. */
    public <T> Flux<T> flux(Operation operation, Function<Call, ? extends Publisher<? extends T>> source) {
        Task assembler = Task.current();
        return Flux.deferContextual(
                context -> FluxOffload.create(source, newCall(operation, context, assembler, null)));
    }

    /** Starts a web request's call, for one subscription. {@code submitter} decides when it is submitted. */
    public <T> Mono<T> request(
            Operation operation,
            ContextView subscriber,
            Consumer<Submission> submitter,
            Function<Call, ? extends Publisher<? extends T>> source) {
        return MonoOffload.create(source, newCall(operation, subscriber, null, submitter));
    }

    void execute(Operation operation, Runnable work) {
        pool.submit(new RunnableTask(
                pool,
                new Call(pool, operation, contexts.capture(Context.empty()), null, false),
                parent(Caller.current(), null),
                work));
    }

    /**
     * Runs in a {@code defer}, ahead of the subscription to our operator. Under automatic propagation Reactor resets the
     * thread-locals around that, and they would be gone before they are captured.
     */
    private <T> Consumer<OffloadSubscriber<T>> newCall(
            Operation operation,
            ContextView downstream,
            @Nullable Task assembler,
            @Nullable Consumer<Submission> submitter) {
        PinnedThread transaction = operation.joinsTransaction ? PinnedThread.of(downstream) : null;
        Context captured = contexts.capture(Context.of(downstream));
        Call call = new Call(pool, operation, captured, transaction, submitter != null);
        Task parent = parent(Caller.of(captured), assembler);
        return subscriber -> {
            if (transaction != null) {
                startWithContext(call, subscriber.join(call));
                return;
            }
            // At shutdown the server itself waits for its requests.
            Task admission = subscriber.admit(call, parent, submitter == null);
            Submission submit = new Submission(pool, admission);
            startWithContext(call, submitter == null ? submit : () -> submitter.accept(submit));
        };
    }

    private void startWithContext(Call call, Runnable start) {
        Mono<Context> pending = contexts.resolve(call.context());
        if (pending == null) {
            start.run();
        } else {
            call.completeContext(pending, start);
        }
    }

    /** The task that may be waiting for a new call: the one that subscribes to it, encloses it, or assembled it. */
    static @Nullable Task parent(@Nullable Caller caller, @Nullable Task assembler) {
        Call enclosing = Call.of(caller);
        Task latest = enclosing == null ? null : enclosing.latest;
        Task current = Task.current();
        if (latest == null || current == null) {
            return latest != null ? latest : Task.currentOr(assembler);
        }
        // This thread may be another request's, which has completed something that the enclosing call waits for.
        Task waiting = latest.waitingAncestor();
        return waiting != null && !current.isWithin(waiting) ? latest : current;
    }
}
