package dev.offload.offloading.transaction;

import dev.offload.offloading.method.Invocations;
import dev.offload.offloading.method.Invocations.Proceed;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.ApplicationEventPublisherAware;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A thread-bound transaction that spans several steps, and is suspended in between. One thread at a time uses it.
 *
 * <p>Spring's interceptor runs each step and applies its rules. This class stands between it and the real transaction
 * manager, to hold back a step's commit and to give the next step the same transaction.
 */
final class SuspendableTransaction implements PlatformTransactionManager {
    private static final TransactionDefinition SUSPEND =
            new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_NOT_SUPPORTED);

    private final TransactionInterceptor interceptor;
    private final PlatformTransactionManager manager;
    private final ProxyMethodInvocation rest;

    private @Nullable TransactionStatus status;
    private boolean keepOpen;

    /** A scope without a transaction, which holds the suspended one until it is completed. */
    private @Nullable TransactionStatus suspension;

    private boolean suspensionHasSynchronization;

    SuspendableTransaction(
            TransactionInterceptor original,
            PlatformTransactionManager manager,
            ApplicationEventPublisher events,
            ProxyMethodInvocation rest) {
        this.manager = manager;
        this.rest = rest;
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

    /** Runs work in the transaction, and then completes that unless the work has called {@link #keepOpen}. */
    @Nullable
    Object step(Proceed work) throws Throwable {
        keepOpen = false;
        return interceptor.invoke(Invocations.withBody(rest, work));
    }

    /** Runs the method, and the advice inside the transaction's. */
    @Nullable
    Object proceed() throws Throwable {
        return Invocations.proceedWithCopy(rest);
    }

    /** Returns false if the transaction has to end with this step all the same. */
    boolean keepOpen() {
        keepOpen = status != null;
        return keepOpen;
    }

    boolean isKeptOpen() {
        return keepOpen;
    }

    boolean isNew() {
        return status == null || status.isNewTransaction();
    }

    void suspend() {
        suspension = manager.getTransaction(SUSPEND);
        // The scope's own synchronization goes, as the transaction may be resumed on another of the call's threads.
        suspensionHasSynchronization = TransactionSynchronizationManager.isSynchronizationActive();
        TransactionSynchronizationManager.clear();
    }

    void resume() {
        if (suspension != null) {
            if (suspensionHasSynchronization) {
                TransactionSynchronizationManager.initSynchronization();
            }
            manager.commit(suspension);
            suspension = null;
        }
    }

    /** Rolls back without a step. */
    void abandon() {
        rollback(getTransaction(null));
    }

    @Override
    public TransactionStatus getTransaction(@Nullable TransactionDefinition definition) {
        if (status == null) {
            status = manager.getTransaction(definition);
        }
        resume();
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
