package dev.offload.offloading.call;

import dev.offload.offloading.context.MulticastHook;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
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
    private final Call call;
    private final Thread thread = Thread.currentThread();
    private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();

    /** Written under this object's monitor. */
    private volatile boolean closed;

    private PinnedThread(Call call) {
        this.call = call;
    }

    /**
     * Subscribes to the source on this thread, and returns its value or throws its error. If the call is cancelled, or
     * {@code cancelled} completes, while there is nothing to do but wait, the source is cancelled too, and this throws a
     * {@link CancellationException}.
     */
    public static <T> @Nullable T await(Call call, Mono<T> source, Context context, CompletableFuture<?> cancelled)
            throws Throwable {
        PinnedThread pinned = new PinnedThread(call);
        CompletableFuture<Signal<T>> outcome = new CompletableFuture<>();
        Consumer<Signal<T>> finish = signal -> {
            outcome.complete(signal);
            pinned.wakeUp();
        };
        Disposable.Composite subscriptions = Disposables.composite();
        // The calls that this one has joined cannot pass their cancellation on while this holds their thread.
        for (Call each = call; each != null; each = each.host == null ? null : each.host.call) {
            subscriptions.add(each.onCancel(() -> cancelled.complete(null)));
        }
        var _ = cancelled.thenRun(pinned::wakeUp);
        try {
            // Not contextWrite, which would reset thread-locals that advice around the method has set.
            subscriptions.add(source.materialize()
                    .subscribe(
                            finish,
                            error -> finish.accept(Signal.error(error)),
                            null,
                            context.put(MulticastHook.UNSHARED, pinned)));
            pinned.runUntil(() -> outcome.isDone() || (cancelled.isDone() && pinned.inbox.isEmpty()));
        } finally {
            subscriptions.dispose();
            pinned.close();
        }
        Signal<T> signal = outcome.getNow(null);
        Throwable error =
                signal == null ? new CancellationException(call.operation() + " was cancelled") : signal.getThrowable();
        if (error != null) {
            throw error;
        }
        return Objects.requireNonNull(signal).get();
    }

    static @Nullable PinnedThread of(ContextView context) {
        PinnedThread pinned = context.<PinnedThread>getOrDefault(MulticastHook.UNSHARED, null);
        return pinned == null || pinned.closed ? null : pinned;
    }

    static Context removeFrom(Context context) {
        return context.delete(MulticastHook.UNSHARED);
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
        return tryEnqueue(work);
    }

    /** As {@link #tryExecute}, but never runs the work before it returns. */
    synchronized boolean tryEnqueue(Runnable work) {
        return !closed && inbox.add(work);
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
