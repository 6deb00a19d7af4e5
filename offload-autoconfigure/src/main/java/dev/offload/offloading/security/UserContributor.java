package dev.offload.offloading.security;

import dev.offload.offloading.context.ContextContributor;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.context.SecurityContext;
import reactor.core.Fuseable;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * Fills {@code SecurityContextHolder} for offloaded code. Spring Security keeps a request's user in the Reactor context
 * as a {@code Mono}, and registers an accessor for the holder, but never gives that accessor a value.
 */
public final class UserContributor implements ContextContributor {
    /** The key of Spring Security's accessor for {@code SecurityContextHolder}. */
    static final String HOLDER = SecurityContext.class.getName();

    /** Lets {@code block()} and futures hand on how far the look-up has come. */
    @Override
    public List<ThreadLocalAccessor<?>> accessors() {
        return new ContextRegistry()
                .registerThreadLocalAccessor(UserLookUp.KEY, UserLookUp.CURRENT)
                .getThreadLocalAccessors();
    }

    @Override
    public @Nullable Mono<Context> resolve(Context context) {
        Mono<SecurityContext> user = context.getOrDefault(SecurityContext.class, null);
        UserLookUp lookUp = UserLookUp.of(context);
        if (user == lookUp.resolved() || (user != null && !lookUp.mayWait() && !isKnown(user))) {
            return null;
        }
        Context anonymous = context.put(UserLookUp.KEY, new UserLookUp(lookUp.mayWait(), user))
                .delete(HOLDER);
        if (user == null) {
            return Mono.just(anonymous);
        }
        return guarded(user)
                .map(value -> {
                    if (context.<Object>getOrDefault(HOLDER, null) instanceof RequestUser shared) {
                        shared.resolved(user, value);
                    }
                    return anonymous.put(HOLDER, value);
                })
                .defaultIfEmpty(anonymous);
    }

    /** Keeps calls that the look-up makes from waiting for that same look-up. */
    static Mono<SecurityContext> guarded(Mono<SecurityContext> user) {
        return isKnown(user) ? user : user.contextWrite(UserLookUp::inProgress);
    }

    private static boolean isKnown(Mono<?> user) {
        return user instanceof Fuseable.ScalarCallable;
    }
}
