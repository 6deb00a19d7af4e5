package dev.offload.offloading.kotlin;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.context.ThreadLocals;
import io.micrometer.context.ContextSnapshot.Scope;
import kotlin.coroutines.AbstractCoroutineContextElement;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.ThreadContextElement;
import kotlinx.coroutines.reactor.ReactorContext;

/**
 * Sets a call's thread-locals wherever its coroutines run, as under {@code withContext(Dispatchers.IO)}. Spring's {@code
 * PropagationContextElement} does not exist in Boot 3, and leaves in place the values that a context lacks.
 */
final class ThreadLocalsElement extends AbstractCoroutineContextElement implements ThreadContextElement<Scope> {
    static final CoroutineContext.Key<ThreadLocalsElement> KEY = new CoroutineContext.Key<>() {};

    private final Call call;

    ThreadLocalsElement(Call call) {
        super(KEY);
        this.call = call;
    }

    @Override
    public Scope updateThreadContext(CoroutineContext context) {
        // Advice may have added to the call's context, or have subscribed without it.
        ReactorContext reactor = context.get(ReactorContext.Key);
        return ThreadLocals.setFrom(
                reactor != null && Call.of(reactor.getContext()) == call ? reactor.getContext() : call.context());
    }

    @Override
    public void restoreThreadContext(CoroutineContext context, Scope scope) {
        scope.close();
    }
}
