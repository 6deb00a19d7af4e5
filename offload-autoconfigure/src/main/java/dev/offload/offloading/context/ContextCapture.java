package dev.offload.offloading.context;

import dev.offload.offloading.scheduler.TaskOwner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Decides which values a call takes from its subscriber's context, and which from the thread that subscribes. */
public final class ContextCapture {
    private final List<String> mdcKeys;
    private final List<ContextContributor> contributors;

    public ContextCapture(List<String> mdcKeys, List<ContextContributor> contributors) {
        this.mdcKeys = Stream.concat(mdcKeys.stream(), Stream.of(RequestInfo.ID_KEY))
                .distinct()
                .toList();
        this.contributors = contributors;
    }

    /** Returns a context that has a {@link Caller}. The subscriber's values override the thread's. */
    public Context capture(Context subscriber) {
        Caller caller = Caller.of(subscriber);
        Context values = subscriber;
        if (caller == null ? !isStale() : isWorkingFor(caller)) {
            // In a request's chain, a thread-local that the context lacks is not the request's.
            if (caller == null || caller.request() == null) {
                values = ThreadLocals.capture().putAll(subscriber.readOnly());
            }
            caller = CallerAccessor.capture();
            for (ContextContributor contributor : contributors) {
                values = contributor.contribute(values);
            }
        }
        return withMdcKeys(caller == null ? new Caller(null, null, Map.of()) : caller, values)
                .putInto(values);
    }

    /** Without automatic propagation, an event loop's thread-locals are those of whichever request ran last. */
    private static boolean isStale() {
        return !Hooks.isAutomaticContextPropagationEnabled() && CallerAccessor.isEventLoop();
    }

    private static boolean isWorkingFor(Caller caller) {
        Caller current = Caller.current();
        TaskOwner owner = caller.owner();
        return current != null && owner != null && current.owner() == owner && owner.ownsCurrentThread();
    }

    /** A listed key appears in a call's MDC even if the application's accessor for it does not write there. */
    private Caller withMdcKeys(Caller caller, Context values) {
        Map<String, String> mdc = caller.mdc();
        for (String key : mdcKeys) {
            Object value = values.getOrDefault(key, null);
            if (value != null && !MdcAccessor.isRegistered(key)) {
                mdc = new HashMap<>(mdc);
                mdc.put(key, MdcAccessor.toText(value));
            }
        }
        return new Caller(caller.request(), caller.owner(), mdc);
    }

    /** Adds what has to be waited for, such as the user. Returns null if the context is complete. */
    public @Nullable Mono<Context> resolve(Context captured) {
        return resolve(captured, 0);
    }

    private @Nullable Mono<Context> resolve(Context context, int from) {
        for (int i = from; i < contributors.size(); i++) {
            Mono<Context> pending = contributors.get(i).resolve(context);
            if (pending != null) {
                int next = i + 1;
                return pending.flatMap(more -> Objects.requireNonNullElse(resolve(more, next), Mono.just(more)));
            }
        }
        return null;
    }
}
