package dev.offload.offloading.security;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.core.ResolvableType;
import org.springframework.security.access.expression.method.MethodSecurityExpressionHandler;
import org.springframework.security.authorization.ReactiveAuthorizationManager;
import org.springframework.security.authorization.method.AuthorizationManagerAfterMethodInterceptor;
import org.springframework.security.authorization.method.AuthorizationManagerBeforeMethodInterceptor;
import org.springframework.security.authorization.method.MethodInvocationResult;
import org.springframework.security.authorization.method.PostAuthorizeAuthorizationManager;
import org.springframework.security.authorization.method.PostFilterAuthorizationMethodInterceptor;
import org.springframework.security.authorization.method.PreAuthorizeAuthorizationManager;
import org.springframework.security.authorization.method.PreFilterAuthorizationMethodInterceptor;
import org.springframework.security.core.annotation.AnnotationTemplateExpressionDefaults;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Hooks;

/** Spring Security's blocking method interceptors, set up from the same beans as its reactive ones. */
final class BlockingInterceptors {
    private static final String PRE_AUTHORIZE = "preAuthorizeAuthorizationMethodInterceptor";
    private static final String POST_AUTHORIZE = "postAuthorizeAuthorizationMethodInterceptor";
    private static final String PRE_FILTER = "preFilterAuthorizationMethodInterceptor";
    private static final String POST_FILTER = "postFilterAuthorizationMethodInterceptor";

    /** The bean names of the reactive interceptors. */
    static final List<String> NAMES = List.of(PRE_AUTHORIZE, POST_AUTHORIZE, PRE_FILTER, POST_FILTER);

    private BlockingInterceptors() {}

    static boolean checksResult(String name) {
        return name.equals(POST_AUTHORIZE) || name.equals(POST_FILTER);
    }

    /** Why they could decide otherwise than the reactive ones in this application, or null. */
    static @Nullable String obstacle(ConfigurableListableBeanFactory beans) {
        if (!beans.containsBean(PRE_AUTHORIZE)) {
            return "useAuthorizationManager is false";
        }
        if (!Hooks.isAutomaticContextPropagationEnabled()) {
            return "spring.reactor.context-propagation is not auto, so a thread may have another request's user";
        }
        Class<?> postProcessor = ClassUtils.resolveClassName(
                "org.springframework.security.config.ObjectPostProcessor", beans.getBeanClassLoader());
        return Stream.of(MethodInvocation.class, MethodInvocationResult.class)
                .map(subject -> ResolvableType.forClassWithGenerics(
                        postProcessor,
                        ResolvableType.forClassWithGenerics(ReactiveAuthorizationManager.class, subject)))
                .flatMap(type -> beans.getBeanProvider(type).stream())
                .filter(bean -> !bean.getClass().getName().startsWith("org.springframework.security."))
                .findFirst()
                .map(bean -> bean.getClass().getName() + " post-processes the reactive AuthorizationManager")
                .orElse(null);
    }

    /** Each under the name of the reactive one that it stands in for. */
    static Map<String, MethodInterceptor> create(ApplicationContext context) {
        var before = new PreAuthorizeAuthorizationManager();
        var after = new PostAuthorizeAuthorizationManager();
        var preFilter = new PreFilterAuthorizationMethodInterceptor();
        var postFilter = new PostFilterAuthorizationMethodInterceptor();
        context.getBeanProvider(MethodSecurityExpressionHandler.class).ifUnique(expressions -> {
            before.setExpressionHandler(expressions);
            after.setExpressionHandler(expressions);
            preFilter.setExpressionHandler(expressions);
            postFilter.setExpressionHandler(expressions);
        });
        context.getBeanProvider(AnnotationTemplateExpressionDefaults.class).ifUnique(templates -> {
            before.setTemplateDefaults(templates);
            after.setTemplateDefaults(templates);
            preFilter.setTemplateDefaults(templates);
            postFilter.setTemplateDefaults(templates);
        });
        before.setApplicationContext(context);
        after.setApplicationContext(context);

        var preAuthorize = AuthorizationManagerBeforeMethodInterceptor.preAuthorize(before);
        var postAuthorize = AuthorizationManagerAfterMethodInterceptor.postAuthorize(after);
        CallersUser user = new CallersUser();
        preAuthorize.setSecurityContextHolderStrategy(user);
        postAuthorize.setSecurityContextHolderStrategy(user);
        preFilter.setSecurityContextHolderStrategy(user);
        postFilter.setSecurityContextHolderStrategy(user);
        return Map.of(
                PRE_AUTHORIZE,
                preAuthorize,
                POST_AUTHORIZE,
                postAuthorize,
                PRE_FILTER,
                preFilter,
                POST_FILTER,
                postFilter);
    }
}
