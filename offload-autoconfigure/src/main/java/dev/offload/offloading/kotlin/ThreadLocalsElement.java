package dev.offload.offloading.kotlin;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.context.ThreadLocals;
import io.micrometer.context.ContextSnapshot.Scope;
import java.util.ArrayDeque;
import java.util.Deque;
import kotlin.coroutines.AbstractCoroutineContextElement;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.ThreadContextElement;
import kotlinx.coroutines.reactor.ReactorContext;

/**
 * Sets a call's thread-locals wherever its coroutines run, as under {@code withContext(Dispatchers.IO)}. It replaces
 * Spring's {@code PropagationContextElement}, which Boot 3 lacks, and which keeps the thread's values where a context has
 * none.
 */
final class ThreadLocalsElement extends AbstractCoroutineContextElement implements ThreadContextElement<Scope> {
    private static final CoroutineContext.Key<ThreadLocalsElement> KEY = new CoroutineContext.Key<>() {};
    private static final String SPRINGS = "org.springframework.core.PropagationContextElement";

    /** The scopes that are open on a thread, innermost first. */
    private static final ThreadLocal<Deque<Scope>> OPEN = ThreadLocal.withInitial(ArrayDeque::new);

    private final Call call;

    private ThreadLocalsElement(Call call) {
        super(KEY);
        this.call = call;
    }

    /** It goes first, so that the application's own elements override it. */
    static CoroutineContext addTo(CoroutineContext context, Call call) {
        return context.<CoroutineContext>fold(
                new ThreadLocalsElement(call),
                (sum, element) -> element instanceof ThreadLocalsElement
                                || element.getClass().getName().equals(SPRINGS)
                        ? sum
                        : sum.plus(element));
    }

    @Override
    public Scope updateThreadContext(CoroutineContext context) {
        // Advice may have added to the call's context, or have subscribed without it.
        ReactorContext reactor = context.get(ReactorContext.Key);
        Scope scope = ThreadLocals.setFrom(
                reactor != null && Call.of(reactor.getContext()) == call ? reactor.getContext() : call.context());
        OPEN.get().push(scope);
        return scope;
    }

    /**
     * In kotlinx.coroutines 1.11, a flow that suspends under {@code flowOn} leaves its scope open, and closes it later on
     * whichever thread resumes it. So a scope is closed with the one around it, and only on its own thread.
     */
    @Override
    public void restoreThreadContext(CoroutineContext context, Scope scope) {
        Deque<Scope> open = OPEN.get();
        while (open.contains(scope)) {
            open.pop().close();
        }
    }
}
