package dev.offload.offloading.call;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * A thread that waits for a {@code Mono} because it holds a transaction. Meanwhile it runs the continuations and the
 * {@code @Blocking} publishers that are part of that {@code Mono}, which find it in their subscriber's context. The key
 * has no accessor, so {@code block()} and futures never hand it on.
 */
public final class PinnedThread {
    private final Thread thread = Thread.currentThread();
    private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();

    /** Written under this object's monitor. */
    private volatile boolean closed;

    private PinnedThread() {}

    /**
     * Subscribes to the source on this thread, and returns its first signal. If the call is cancelled while there is
     * nothing to do but wait, the source is cancelled, and the signal is a {@link CancellationException}.
     */
    public static <T> Signal<T> await(Call call, Mono<T> source) {
        PinnedThread pinned = new PinnedThread();
        CompletableFuture<Signal<T>> outcome = new CompletableFuture<>();
        // Not contextWrite, which would reset thread-locals that advice around the method has set.
        BaseSubscriber<Signal<T>> subscriber = new BaseSubscriber<>() {
            @Override
            public Context currentContext() {
                return call.context().put(PinnedThread.class, pinned);
            }

            @Override
            protected void hookOnNext(Signal<T> signal) {
                outcome.complete(signal);
                pinned.wakeUp();
            }

            @Override
            protected void hookOnError(Throwable error) {
                hookOnNext(Signal.error(error));
            }
        };
        Disposable listener = call.onCancel(pinned::wakeUp);
        try {
            source.materialize().subscribe(subscriber);
            pinned.runUntil(() -> outcome.isDone() || (call.isCancelled() && pinned.inbox.isEmpty()));
            return outcome.getNow(Signal.error(new CancellationException(call.operation() + " was cancelled")));
        } finally {
            listener.dispose();
            if (!outcome.isDone()) {
                subscriber.dispose();
            }
            pinned.close();
        }
    }

    static @Nullable PinnedThread of(ContextView context) {
        PinnedThread pinned = context.getOrDefault(PinnedThread.class, null);
        return pinned == null || pinned.closed ? null : pinned;
    }

    static Context removeFrom(Context context) {
        return context.delete(PinnedThread.class);
    }

    boolean isCurrent() {
        return thread == Thread.currentThread() && !closed;
    }

    /** Returns false, and does nothing, once the wait is over. */
    boolean tryExecute(Runnable work) {
        if (isCurrent()) {
            work.run();
            return true;
        }
        synchronized (this) {
            return !closed && inbox.add(work);
        }
    }

    private void wakeUp() {
        inbox.add(() -> {});
    }

    private void runUntil(BooleanSupplier done) {
        try {
            while (!done.getAsBoolean()) {
                inbox.take().run();
            }
        } catch (InterruptedException cancelled) {
            // Only interrupt-on-cancel does this. The flag stays clear, so that the rollback can use its connection.
        }
    }

    /** What is left in the inbox is clean-up, which belongs inside the transaction too. */
    private void close() {
        while (!closed) {
            Runnable work;
            synchronized (this) {
                work = inbox.poll();
                closed = work == null;
            }
            if (work != null) {
                work.run();
            }
        }
    }
}
