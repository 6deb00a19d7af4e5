package dev.offload.offloading.web;

import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingClass;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.EntryPoint;
import dev.offload.offloading.method.Problem;
import dev.offload.offloading.method.ProxyRules;
import dev.offload.offloading.method.ReturnTypeRules;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * A controller's mapped methods, and {@code @Bean} methods that return routes. Each web stack refines this. On its own it
 * serves a context with no web server, such as a test's, where a plain handler is only ever called directly.
 */
public class HandlerEntryPoint implements EntryPoint {
    private static final String WEB = "org.springframework.web.bind.annotation.";
    private static final Set<String> ROUTERS = Set.of(
            "org.springframework.web.reactive.function.server.RouterFunction",
            "org.springframework.web.servlet.function.RouterFunction");

    @Override
    public boolean claims(Class<?> beanClass, Method method) {
        return isControllerMethod(beanClass, method)
                || (ROUTERS.contains(method.getReturnType().getName()) && Annotations.isBeanMethod(method))
                || method.getReturnType().getName().equals("org.springframework.web.servlet.function.ServerResponse");
    }

    protected static boolean isControllerMethod(Class<?> beanClass, Method method) {
        return Annotations.isController(beanClass) && isMapped(method);
    }

    private static boolean isMapped(Method method) {
        return Annotations.has(
                method, WEB + "RequestMapping", "org.springframework.web.service.annotation.HttpExchange");
    }

    @Override
    public boolean isCoveredByClass(Class<?> beanClass, Method method) {
        return isControllerMethod(beanClass, method)
                || Annotations.isBeanMethod(method)
                || EntryPoint.super.isCoveredByClass(beanClass, method);
    }

    /** The proxy rules hold for a handler that needs no proxy too, so that adding {@code @Valid} cannot break it. */
    @Override
    public @Nullable Problem check(BlockingMethod method) {
        if (Annotations.isBeanMethod(method.method())) {
            return null;
        }
        Problem returnType = method.isAsync() ? ReturnTypeRules.asyncResult(method) : null;
        return returnType != null ? returnType : ProxyRules.check(method, false);
    }

    /** The framework would call a private or final method on the controller's proxy, whose fields are null. */
    @Override
    public Stream<Problem> checkProxied(BlockingClass beanClass) {
        Class<?> type = beanClass.type();
        if (!Annotations.isController(type) || Proxy.isProxyClass(type)) {
            return Stream.empty();
        }
        return Arrays.stream(ReflectionUtils.getUniqueDeclaredMethods(type, this::isCallback))
                .filter(method -> beanClass.find(method) == null && !Modifier.isStatic(method.getModifiers()))
                .flatMap(method -> Stream.ofNullable(ProxyRules.obstructingModifier(method))
                        .map(modifier -> new Problem(
                                BlockingMethod.nameOf(type, method),
                                "it is " + modifier + ", and @Blocking gives this controller a proxy.",
                                "Remove '" + modifier + "'.")));
    }

    /** Whether the framework calls this method of a controller. */
    protected boolean isCallback(Method method) {
        return isMapped(method)
                || Annotations.has(method, WEB + "ExceptionHandler", WEB + "ModelAttribute", WEB + "InitBinder");
    }

    @Override
    public boolean isOffloaded(BlockingMethod method) {
        return method.isAsync();
    }
}
