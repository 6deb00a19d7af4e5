package dev.offload.offloading.method;

import dev.offload.Blocking;
import dev.offload.offloading.call.Hops;
import dev.offload.offloading.method.BlockingMethod.Role;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Which methods of one bean class the annotation applies to. */
final class ClassScan {

    private static final String FUNCTIONAL = "org.springframework.web.servlet.function.";
    private static final List<String> ROUTERS =
            List.of("org.springframework.web.reactive.function.server.RouterFunction", FUNCTIONAL + "RouterFunction");

    /** Most beans are the frameworks' own, and reading their annotations would only slow start-up. */
    private static final List<String> UNANNOTATED = List.of(
            "java.",
            "org.springframework.",
            "io.micrometer.",
            "reactor.",
            "io.netty.",
            "tools.jackson.",
            "com.fasterxml.");

    final Class<?> type;
    final Map<Method, BlockingMethod> methods = new LinkedHashMap<>();
    final List<Problem> problems = new ArrayList<>();

    private final Map<Method, Optional<BlockingMethod>> byAnyDeclaration = new ConcurrentHashMap<>();

    ClassScan(Class<?> type, Supplier<Hops> hops) {
        this.type = type;
        String className = type.getName();
        if (UNANNOTATED.stream().anyMatch(className::startsWith) && !className.contains(".samples.")) {
            return;
        }
        MergedAnnotation<Blocking> onClass = Declarations.blocking(type);
        boolean controller = Declarations.isController(type);
        candidates().forEach(method -> {
            Role role = roleOf(method, controller);
            MergedAnnotation<Blocking> own = Declarations.blocking(method);
            MergedAnnotation<Blocking> nearest =
                    !own.isPresent() && onClass.isPresent() && classCovers(method, role, controller) ? onClass : own;
            long exemption = Declarations.rank(Declarations.nonBlocking(method));
            if (exemption == Long.MAX_VALUE || Declarations.rank(own) < exemption) {
                nearest.getValue("value", String.class)
                        .ifPresent(name -> methods.put(method, new BlockingMethod(type, method, name, role, hops)));
            } else if (Declarations.rank(own) == exemption) {
                problem(method, "it is both @Blocking and @NonBlocking.", "Remove one of them.");
            } else if (!own.isPresent() && !onClass.isPresent()) {
                problem(
                        method,
                        "@NonBlocking has no @Blocking to exempt it from.",
                        "Remove it, or annotate the class.");
            }
        });
        if (onClass.isPresent() && (methods.isEmpty() || isRouter(type)) && problems.isEmpty() && !exemptsAny()) {
            problems.add(new Problem(
                    ClassUtils.getShortName(type),
                    "@Blocking on this class covers no handler and no public method.",
                    "Annotate the methods that block, or the @Bean method that returns the routes."));
        }
    }

    private Stream<Method> candidates() {
        // A generated class has no annotations of its own, and its methods are final.
        return Proxy.isProxyClass(type) || type.isHidden()
                ? Arrays.stream(type.getInterfaces()).flatMap(each -> Arrays.stream(each.getMethods()))
                : Arrays.stream(ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS))
                        .filter(method -> method.equals(AopUtils.getMostSpecificMethod(method, type)));
    }

    private boolean exemptsAny() {
        return candidates().anyMatch(method -> Declarations.nonBlocking(method).isPresent());
    }

    private static boolean isRouter(Class<?> type) {
        return ClassUtils.getAllInterfacesForClassAsSet(type).stream()
                .map(Class::getName)
                .anyMatch(ROUTERS::contains);
    }

    private static Role roleOf(Method method, boolean controller) {
        String returned = method.getReturnType().getName();
        if (ROUTERS.contains(returned) && Declarations.isBeanFactory(method)) {
            return Role.ROUTES;
        }
        boolean handler =
                (controller && Declarations.isMapped(method)) || returned.equals(FUNCTIONAL + "ServerResponse");
        return handler ? Role.HANDLER : Role.BEAN_METHOD;
    }

    private boolean classCovers(Method method, Role role, boolean controller) {
        if (role == Role.ROUTES || controller) {
            return role != Role.BEAN_METHOD;
        }
        int modifiers = method.getModifiers();
        if (!Modifier.isPublic(modifiers) || Modifier.isStatic(modifiers) || ReflectionUtils.isObjectMethod(method)) {
            return false;
        }
        // A plain method from a base class that knows nothing of the annotation could not be exempted.
        return !Declarations.isBeanFactory(method)
                && (Declarations.blocking(method.getDeclaringClass()).isPresent()
                        || ReactiveAdapterRegistry.getSharedInstance().getAdapter(method.getReturnType()) != null);
    }

    private void problem(Method method, String reason, String fix) {
        problems.add(new Problem(BlockingMethod.nameOf(type, method), reason, fix));
    }

    /** Takes the method as the class, a superclass or an interface declares it. */
    @Nullable
    BlockingMethod find(Method method) {
        if (methods.isEmpty()) {
            return null;
        }
        Optional<BlockingMethod> known = byAnyDeclaration.get(method);
        if (known == null) {
            known = Optional.ofNullable(
                    methods.getOrDefault(method, methods.get(AopUtils.getMostSpecificMethod(method, type))));
            byAnyDeclaration.put(method, known);
        }
        return known.orElse(null);
    }
}
