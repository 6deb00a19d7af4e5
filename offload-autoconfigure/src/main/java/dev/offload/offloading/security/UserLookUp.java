package dev.offload.offloading.security;

import dev.offload.offloading.context.Caller;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.context.ReactiveSecurityContextHolderThreadLocalAccessor;
import org.springframework.security.core.context.SecurityContext;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * How far the look-up of the user has come, as a Reactor context holds it.
 *
 * @param mayWait false where the look-up may itself be waiting for the call, as it does for a session store's
 * @param resolved the user's {@code Mono}, if the context has its value already
 */
record UserLookUp(boolean mayWait, @Nullable Mono<?> resolved) {
    static final String KEY = UserLookUp.class.getName();

    static final ThreadLocal<@Nullable UserLookUp> CURRENT = new ThreadLocal<>();

    private static final ReactiveSecurityContextHolderThreadLocalAccessor CHAINS_USER =
            new ReactiveSecurityContextHolderThreadLocalAccessor();
    private static final UserLookUp IN_PROGRESS = new UserLookUp(false, null);
    private static final UserLookUp ALLOWED = new UserLookUp(true, null);

    /** In a request, it is in progress until Spring Security's filters have run. */
    static UserLookUp of(ContextView context) {
        UserLookUp known = context.getOrDefault(KEY, null);
        if (known != null) {
            return known;
        }
        return Caller.requestOf(context) == null ? ALLOWED : IN_PROGRESS;
    }

    /** The user's {@code Mono} in the Reactor context whose values this thread has. */
    static @Nullable Mono<SecurityContext> chainsUser() {
        return CHAINS_USER.getValue();
    }

    static Context inProgress(Context context) {
        return context.put(KEY, IN_PROGRESS);
    }

    static Context allowed(Context context) {
        return context.put(KEY, ALLOWED);
    }
}
