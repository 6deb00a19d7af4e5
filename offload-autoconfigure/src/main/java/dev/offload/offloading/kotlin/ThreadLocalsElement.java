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
import org.jspecify.annotations.Nullable;
import reactor.util.context.ContextView;

/**
 * Sets a call's or a request's thread-locals wherever its coroutines run, as on {@code Dispatchers.IO}. It replaces
 * Spring's {@code PropagationContextElement}, which Boot 3 lacks, and which keeps the thread's own value where a
 * context has none.
 */
final class ThreadLocalsElement extends AbstractCoroutineContextElement implements ThreadContextElement<Scope> {
    private static final CoroutineContext.Key<ThreadLocalsElement> KEY = new CoroutineContext.Key<>() {};
    private static final String SPRINGS = "org.springframework.core.PropagationContextElement";

    /** The scopes that are open on a thread, innermost first. */
    private static final ThreadLocal<Deque<Scope>> OPEN = ThreadLocal.withInitial(ArrayDeque::new);

    private final ContextView owner;

    private ThreadLocalsElement(ContextView owner) {
        super(KEY);
        this.owner = owner;
    }

    /** The element goes first, so that the application's own elements override it. */
    static CoroutineContext addTo(CoroutineContext context, ContextView owner) {
        return context.<CoroutineContext>fold(
                new ThreadLocalsElement(owner),
                (sum, element) -> element instanceof ThreadLocalsElement
                                || element.getClass().getName().equals(SPRINGS)
                        ? sum
                        : sum.plus(element));
    }

    @Override
    public Scope updateThreadContext(CoroutineContext context) {
        Scope scope = ThreadLocals.setFrom(valuesFor(context.get(ReactorContext.Key)));
        OPEN.get().push(scope);
        return scope;
    }

    /** Filters and advice may have added to the owner's context. A cache may have subscribed without it. */
    private ContextView valuesFor(@Nullable ReactorContext reactor) {
        Call call = Call.of(owner);
        return reactor != null && (call == null || Call.of(reactor.getContext()) == call)
                ? reactor.getContext()
                : owner;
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
