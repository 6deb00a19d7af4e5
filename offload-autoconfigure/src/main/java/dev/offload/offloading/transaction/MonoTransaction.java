package dev.offload.offloading.transaction;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.call.PinnedThread;
import dev.offload.offloading.method.Invocations.Proceed;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ReactiveAdapter;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * One thread-bound transaction around a method's body and the {@code Mono} that it returns. These run at different
 * times, as they do without the annotation: the body inside the advice around the method, and the {@code Mono} when, and
 * if, that advice subscribes to it. In between, the transaction is suspended.
 */
final class MonoTransaction {
    private final SuspendableTransaction transaction;
    private final ReactiveAdapter adapter;
    private final Call call;
    private final AtomicBoolean claimed = new AtomicBoolean();
    private @Nullable Mono<Object> source;

    MonoTransaction(SuspendableTransaction transaction, ReactiveAdapter adapter, Call call) {
        this.transaction = transaction;
        this.adapter = adapter;
        this.call = call;
    }

    /**
     * Runs the body, and throws what that throws. Returns the rest of the work, for the one subscriber that gets the
     * {@link #claim}.
     */
    @Nullable
    Mono<Object> begin() throws Throwable {
        boolean enclosed = TransactionSynchronizationManager.isSynchronizationActive();
        AtomicBoolean awaited = new AtomicBoolean();
        try {
            transaction.step(() -> {
                Object result = transaction.proceed();
                source = result == null ? null : Mono.from(adapter.toPublisher(result));
                boolean active = TransactionSynchronizationManager.isActualTransactionActive();
                if (source == null || !(active || call.joinsTransaction())) {
                    return null;
                }
                // A scope inside another on this thread has to end first, unless it merely takes part in that one.
                boolean mayStayOpen = !enclosed || (call.joinsTransaction() && active && !transaction.isNew());
                if (!(mayStayOpen && transaction.keepOpen())) {
                    awaited.set(true);
                    source = Mono.justOrEmpty(
                            PinnedThread.await(call, source, call.context(), new CompletableFuture<>()));
                }
                return null;
            });
        } catch (Throwable error) {
            if (!awaited.get()) {
                throw error;
            }
            return Mono.error(error);
        }
        Mono<Object> work = source;
        if (work == null || !transaction.isKeptOpen()) {
            return work;
        }
        return enclosed ? participate(work) : suspendUntilSubscribed(work);
    }

    /** True for the first caller only, and for none once the transaction has been abandoned. */
    boolean claim() {
        return !claimed.getAndSet(true);
    }

    /** The enclosing transaction's thread is waiting already, so this need not, and its siblings run meanwhile. */
    private Mono<Object> participate(Mono<Object> work) {
        return work.materialize()
                .flatMap(signal -> call.continueMono(() -> lastStep(() -> {
                    if (signal.getThrowable() != null) {
                        throw signal.getThrowable();
                    }
                    return signal.get();
                })));
    }

    private Mono<Object> suspendUntilSubscribed(Mono<Object> work) {
        transaction.suspend();
        // Advice that denies the call, or times out first, never subscribes.
        call.cleanUpOnEnd(this::claim, transaction::abandon);
        return Mono.create(sink -> {
            CompletableFuture<Void> cancelled = new CompletableFuture<>();
            Context context = Context.of(sink.contextView());
            sink.onCancel(() -> cancelled.complete(null));
            // Not cancellable, as nothing else would complete the transaction now.
            call.continueMono(() -> lastStep(() -> PinnedThread.await(call, work, context, cancelled)))
                    .onErrorComplete(error -> error instanceof CancellationException && cancelled.isDone())
                    .subscribe(sink::success, sink::error, sink::success, context);
        });
    }

    /** An error of the work, or of the commit, is signalled. */
    private Mono<Object> lastStep(Proceed work) {
        try {
            return Mono.justOrEmpty(transaction.step(work));
        } catch (Throwable error) {
            return Mono.error(error);
        }
    }
}
