package dev.offload.offloading.security;

import dev.offload.offloading.scheduler.Task;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import reactor.core.publisher.Mono;

/**
 * A request's value for {@code SecurityContextHolder} outside of its calls, so that the operators that follow a call on
 * its worker still have the user. It is empty on any other thread, until a call has looked the user up, and wherever the
 * chain has put another user in place of the request's.
 */
@SuppressWarnings("serial")
final class RequestUser implements SecurityContext {

    private transient volatile @Nullable Resolved resolved;

    private record Resolved(Mono<SecurityContext> source, SecurityContext value) {}

    void resolved(Mono<SecurityContext> source, SecurityContext value) {
        resolved = new Resolved(source, value);
    }

    /** Spring Security's accessor asks for this each time that it sets the holder. */
    @Override
    public @Nullable Authentication getAuthentication() {
        Resolved user = resolved;
        return user != null && Task.current() != null && UserLookUp.chainsUser() == user.source
                ? user.value.getAuthentication()
                : null;
    }

    @Override
    public void setAuthentication(@Nullable Authentication authentication) {
        throw new UnsupportedOperationException("Use ReactiveSecurityContextHolder to change a request's user");
    }
}
