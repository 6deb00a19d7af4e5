package dev.offload.offloading.method;

import dev.offload.offloading.call.Call;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.core.ReactiveAdapter;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;

/** A thread-bound transaction commits when its method returns, which for a lazy {@code Mono} is before any work. */
final class WithinTransaction {

    static final String FLUX_FIX =
            "Return a List or a Mono of one, or stream from Offload.stream with a connection that the stream closes.";

    private WithinTransaction() {}

    static boolean begins(Advisor advisor) {
        return advisor.getAdvice() instanceof TransactionInterceptor;
    }

    /** Runs a lazy result now, inside the transaction. Its error is thrown, so that the rollback rules see it. */
    static @Nullable Object resolve(BlockingMethod method, ReactiveAdapter adapter, @Nullable Object result, Call call)
            throws Throwable {
        if (result == null
                || result instanceof CompletionStage
                || !TransactionSynchronizationManager.isActualTransactionActive()) {
            return result;
        }
        if (adapter.isMultiValue()) {
            throw refuse(method, "a stream outlives the transaction. " + FLUX_FIX);
        }
        Thread thread = Thread.currentThread();
        AtomicReference<@Nullable Signal<Object>> outcome = new AtomicReference<>();
        Disposable subscription = Mono.from(adapter.toPublisher(result))
                .materialize()
                .filter(signal -> Thread.currentThread() == thread)
                .contextWrite(call.context().values())
                .subscribe(outcome::set);
        Signal<Object> signal = outcome.get();
        if (signal == null) {
            subscription.dispose();
            throw refuse(
                    method,
                    "its Mono did not finish on the transaction's thread. Keep subscribeOn, publishOn, delays and"
                            + " other asynchronous calls out of a transactional method, and chain them in its caller."
                            + " Read a request's body with block().");
        }
        Throwable error = signal.getThrowable();
        if (error != null) {
            throw error;
        }
        return adapter.fromPublisher(Mono.justOrEmpty(signal.get()));
    }

    private static IllegalStateException refuse(BlockingMethod method, String reason) {
        TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
        return new IllegalStateException(method.operation().name() + " was rolled back: " + reason);
    }
}
