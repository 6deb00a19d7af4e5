package dev.offload.offloading.kotlin;

import dev.offload.offloading.call.Call;
import java.util.concurrent.atomic.AtomicBoolean;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.CoroutineDispatcher;
import kotlinx.coroutines.Job;
import kotlinx.coroutines.reactor.ReactorContext;
import reactor.util.context.ContextView;

/** Runs each resumption of a coroutine as a continuation of a call. Child coroutines may run side by side. */
final class CallDispatcher extends CoroutineDispatcher {
    private final Call call;
    private final ContextView subscriber;
    private final AtomicBoolean started = new AtomicBoolean();

    private CallDispatcher(Call call, ContextView subscriber) {
        this.call = call;
        this.subscriber = subscriber;
    }

    /**
     * The context for a coroutine that runs in a call, on behalf of a subscriber. That subscriber cancels it and supplies
     * its Reactor context. It inherits all other elements.
     */
    static CoroutineContext contextFor(Call call, ContextView subscriber, CoroutineContext inherited) {
        return ThreadLocalsElement.addTo(inherited.minusKey(Job.Key).minusKey(ReactorContext.Key), call.context())
                .plus(new CallDispatcher(call, subscriber));
    }

    @Override
    public void dispatch(CoroutineContext context, Runnable block) {
        // The coroutine starts in the task that was admitted for it, rather than wait for a second permit.
        call.execute(block, subscriber, !started.getAndSet(true));
    }

    @Override
    public String toString() {
        return "Offload(" + call.operation() + ")";
    }
}
