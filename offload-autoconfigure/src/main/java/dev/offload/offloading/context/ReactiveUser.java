package dev.offload.offloading.context;

import org.jspecify.annotations.Nullable;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.util.ClassUtils;
import reactor.core.Fuseable;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * Spring Security keeps a request's user in the Reactor context as a {@code Mono}. This adds its value under the key of
 * the accessor for {@code SecurityContextHolder}, which Spring Security registers but never feeds.
 */
public final class ReactiveUser {

    public static final boolean SUPPORTED = ClassUtils.isPresent(
            "org.springframework.security.core.context.SecurityContext", ReactiveUser.class.getClassLoader());

    /** The context key of the {@code Mono} whose value the context already has. */
    static final Object RESOLVED = new Object();

    private static final Object LOADING = new Object();

    private ReactiveUser() {}

    /** Marks work that the user's {@code Mono} may be waiting for, such as a session store's. It does not wait in turn. */
    public static Context loading(Context context) {
        return context.put(LOADING, true);
    }

    /** Ends {@link #loading}, except for the work of the user's own {@code Mono}. */
    public static Context loadable(Context context) {
        Mono<?> user = context.getOrDefault(SecurityContext.class, null);
        Context rest = context.delete(LOADING);
        return user == null
                ? rest
                : rest.put(SecurityContext.class, isKnown(user) ? user : user.contextWrite(ReactiveUser::loading));
    }

    private static boolean isKnown(@Nullable Mono<?> user) {
        return user instanceof Fuseable.ScalarCallable;
    }

    /** Returns null if there is nothing to add or remove. */
    static @Nullable Mono<Context> resolve(Context context) {
        if (!SUPPORTED) {
            return null;
        }
        Mono<?> user = context.getOrDefault(SecurityContext.class, null);
        if (user == context.getOrDefault(RESOLVED, null) || (context.hasKey(LOADING) && !isKnown(user))) {
            return null;
        }
        String holder = SecurityContext.class.getName();
        if (user == null) {
            return Mono.just(context.delete(RESOLVED).delete(holder));
        }
        Context resolved = context.put(RESOLVED, user);
        return user.contextWrite(ReactiveUser::loading)
                .map(value -> resolved.put(holder, value))
                .defaultIfEmpty(resolved.delete(holder));
    }
}
