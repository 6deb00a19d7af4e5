package dev.offload.offloading.security;

import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;
import org.springframework.security.core.context.SecurityContextImpl;
import reactor.core.publisher.Mono;

/** The user for the blocking interceptors. As for the reactive ones, a request that has none is anonymous. */
final class CallersUser implements SecurityContextHolderStrategy {
    private static final Authentication ANONYMOUS =
            new AnonymousAuthenticationToken("key", "anonymous", AuthorityUtils.createAuthorityList("ROLE_ANONYMOUS"));

    /**
     * An empty holder means anonymous only after the user was looked up. And the holder is out of date where the chain
     * has put another user in place of the one that was, or of the thread's own.
     */
    static boolean isKnown() {
        UserLookUp lookUp = UserLookUp.CURRENT.get();
        Mono<?> resolved = lookUp == null ? null : lookUp.resolved();
        return resolved != null
                ? resolved == UserLookUp.chainsUser()
                : SecurityContextHolder.getContext().getAuthentication() != null
                        && (lookUp != null || UserLookUp.chainsUser() == null);
    }

    @Override
    public SecurityContext getContext() {
        SecurityContext held = SecurityContextHolder.getContext();
        return held.getAuthentication() != null ? held : new SecurityContextImpl(ANONYMOUS);
    }

    @Override
    public void setContext(SecurityContext context) {
        SecurityContextHolder.setContext(context);
    }

    @Override
    public void clearContext() {
        SecurityContextHolder.clearContext();
    }

    @Override
    public SecurityContext createEmptyContext() {
        return SecurityContextHolder.createEmptyContext();
    }
}
