package dev.offload.offloading.transaction;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.call.PinnedThread;
import dev.offload.offloading.method.Invocations;
import dev.offload.offloading.method.Invocations.Proceed;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.ApplicationEventPublisherAware;
import org.springframework.core.ReactiveAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * One thread-bound transaction around a method's body and the {@code Mono} that it returns. These run at different
 * times, as they do without the annotation: the body inside the advice around the method, and the {@code Mono} when, and
 * if, that advice subscribes to it. In between, the transaction is suspended.
 *
 * <p>Spring's interceptor runs each of the two steps and applies its rules. This class stands between it and the real
 * transaction manager, to hold back the first step's commit and to give the second step the same transaction.
 */
final class MonoTransaction implements PlatformTransactionManager {
    private static final TransactionDefinition SUSPEND =
            new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_NOT_SUPPORTED);

    private final TransactionInterceptor interceptor;
    private final PlatformTransactionManager manager;
    private final ProxyMethodInvocation rest;
    private final ReactiveAdapter adapter;
    private final Call call;
    private final AtomicBoolean claimed = new AtomicBoolean();

    // Used by one thread at a time.
    private @Nullable TransactionStatus status;
    private @Nullable Mono<Object> source;
    private boolean keepOpen;

    /** A scope without a transaction, which holds the suspended one until it is completed. */
    private @Nullable TransactionStatus suspension;

    private boolean suspensionHasSynchronization;

    MonoTransaction(
            TransactionInterceptor original,
            PlatformTransactionManager manager,
            ApplicationEventPublisher events,
            ProxyMethodInvocation rest,
            ReactiveAdapter adapter,
            Call call) {
        this.manager = manager;
        this.rest = rest;
        this.adapter = adapter;
        this.call = call;
        // A subclass cannot be copied. It keeps its own manager, and so completes the transaction in one step.
        this.interceptor = original.getClass() != TransactionInterceptor.class
                ? original
                : new TransactionInterceptor(
                        (TransactionManager) this, Objects.requireNonNull(original.getTransactionAttributeSource()));
        // Only Spring 7's publishes an event when it rolls back.
        if (interceptor != original && (Object) interceptor instanceof ApplicationEventPublisherAware aware) {
            aware.setApplicationEventPublisher(events);
        }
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
            step(() -> {
                Object result = Invocations.proceedWithCopy(rest);
                source = result == null ? null : Mono.from(adapter.toPublisher(result));
                boolean active = TransactionSynchronizationManager.isActualTransactionActive();
                if (source == null || !(active || call.joinsTransaction())) {
                    return null;
                }
                // A scope inside another on this thread has to end first, unless it merely takes part in that one.
                keepOpen = status != null
                        && (!enclosed || (call.joinsTransaction() && active && !status.isNewTransaction()));
                if (!keepOpen) {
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
        if (work == null || !keepOpen) {
            return work;
        }
        keepOpen = false;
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
        suspension = manager.getTransaction(SUSPEND);
        // The scope's own synchronization goes, as the transaction may be resumed on another of the call's threads.
        suspensionHasSynchronization = TransactionSynchronizationManager.isSynchronizationActive();
        TransactionSynchronizationManager.clear();
        // Advice that denies the call, or times out first, never subscribes.
        call.onEnd(() -> {
            if (claim()) {
                call.continueMono(() -> Mono.fromRunnable(() -> rollback(getTransaction(null))))
                        .subscribe();
            }
        });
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
            return Mono.justOrEmpty(step(work));
        } catch (Throwable error) {
            return Mono.error(error);
        }
    }

    private @Nullable Object step(Proceed work) throws Throwable {
        return interceptor.invoke(Invocations.withBody(rest, work));
    }

    @Override
    public TransactionStatus getTransaction(@Nullable TransactionDefinition definition) {
        if (status == null) {
            status = manager.getTransaction(definition);
        } else if (suspension != null) {
            if (suspensionHasSynchronization) {
                TransactionSynchronizationManager.initSynchronization();
            }
            manager.commit(suspension);
            suspension = null;
        }
        return status;
    }

    @Override
    public void commit(TransactionStatus transaction) {
        if (!keepOpen) {
            manager.commit(transaction);
        }
    }

    @Override
    public void rollback(TransactionStatus transaction) {
        manager.rollback(transaction);
    }
}
