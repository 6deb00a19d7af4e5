package dev.offload.offloading.method;

import dev.offload.Blocking;
import dev.offload.offloading.call.Offloaders;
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
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The methods of one bean class that {@code @Blocking} applies to. */
public final class BlockingClass {
    private final Class<?> type;
    private final List<EntryPoint> entryPoints;
    private final Supplier<Offloaders> offloaders;
    private final Map<Method, BlockingMethod> methods = new LinkedHashMap<>();
    private final Map<Method, Optional<BlockingMethod>> byAnyDeclaration = new ConcurrentHashMap<>();
    private final List<Problem> problems = new ArrayList<>();
    private final boolean needsProxy;

    BlockingClass(Class<?> type, List<EntryPoint> entryPoints, Supplier<Offloaders> offloaders) {
        this.type = type;
        this.entryPoints = entryPoints;
        this.offloaders = offloaders;
        if (Annotations.mayBeAnnotated(type)) {
            List<Method> candidates = candidates();
            MergedAnnotation<Blocking> onClass = Annotations.blocking(type);
            candidates.forEach(method -> read(method, onClass));
            addInheritedCallers(candidates);
            if (onClass.isPresent() && problems.isEmpty() && coversNothing(candidates)) {
                problems.add(new Problem(
                        ClassUtils.getShortName(type),
                        "@Blocking on this class covers no handler and no public method.",
                        "Annotate the methods that block, or the @Bean method that returns the routes."));
            }
        }
        // The audit reports a method that fails its check. Creating its proxy would fail first, with no advice.
        needsProxy = methods()
                .anyMatch(method -> method.needsProxy() && method.entryPoint().check(method) == null);
    }

    /** A JDK proxy or a lambda. It has no annotations of its own, and its methods are final. */
    static boolean isGenerated(Class<?> type) {
        return Proxy.isProxyClass(type) || type.isHidden();
    }

    private List<Method> candidates() {
        Stream<Method> all = isGenerated(type)
                ? Arrays.stream(type.getInterfaces()).flatMap(each -> Arrays.stream(each.getMethods()))
                : Stream.concat(
                                Arrays.stream(ReflectionUtils.getUniqueDeclaredMethods(type)),
                                Arrays.stream(type.getMethods()).filter(Method::isDefault))
                        .filter(ReflectionUtils.USER_DECLARED_METHODS::matches)
                        .filter(method -> method.equals(AopUtils.getMostSpecificMethod(method, type)));
        return all.distinct().toList();
    }

    private void read(Method method, MergedAnnotation<Blocking> onClass) {
        MergedAnnotation<Blocking> own = Annotations.blocking(method);
        long exemption = Annotations.rank(Annotations.nonBlocking(method));
        if (own.isPresent() && Annotations.rank(own) < exemption) {
            add(method, own.getString("value"));
        } else if (exemption == Long.MAX_VALUE) {
            if (onClass.isPresent() && entryPointOf(method).isCoveredByClass(type, method)) {
                add(method, onClass.getString("value"));
            }
        } else if (Annotations.rank(own) == exemption) {
            problem(method, "it is both @Blocking and @NonBlocking.", "Remove one of them.");
        } else if (!own.isPresent() && !onClass.isPresent()) {
            problem(method, "@NonBlocking has no @Blocking to exempt it from.", "Remove it, or annotate the class.");
        }
    }

    /**
     * A framework often enters a bean through an inherited method that calls the annotated one, as Boot does with {@code
     * ReactiveHealthIndicator#health(boolean)}. No proxy sees that inner call, so the inherited method is offloaded.
     */
    private void addInheritedCallers(List<Method> candidates) {
        // A repository's or an HTTP client's default methods run on its proxy already.
        if (Proxy.isProxyClass(type)) {
            return;
        }
        InheritedCalls calls = new InheritedCalls(type);
        for (BlockingMethod annotated : List.copyOf(methods.values())) {
            List<Method> callers = candidates.stream()
                    .filter(method -> (BlockingMethod.isAsync(method) || hasDecoratedResult(method, annotated))
                            && Modifier.isPublic(method.getModifiers())
                            && ProxyRules.obstructingModifier(method) == null
                            && calls.reaches(method, annotated.method()))
                    .toList();
            callers.stream()
                    .filter(method -> !methods.containsKey(method)
                            && !Annotations.nonBlocking(method).isPresent())
                    .forEach(method -> add(method, annotated.scheduler()));
            if (!callers.isEmpty() && ProxyRules.obstructingModifier(annotated.method()) != null) {
                methods.remove(annotated.method());
            } else if (callers.isEmpty() && calls.isTemplateHook(annotated.method())) {
                problem(
                        annotated.method(),
                        "it is protected, and its superclass calls it directly, where no proxy can intercept it.",
                        "Wrap its work in Offload.call.");
            }
        }
    }

    /** Whether it hands on a result that the entry point decorates, as each {@code apply} of a filter factory does. */
    private boolean hasDecoratedResult(Method caller, BlockingMethod annotated) {
        return !Annotations.isController(type)
                && annotated.needsProxy()
                && caller.getReturnType() == annotated.returnType();
    }

    private boolean coversNothing(List<Method> candidates) {
        boolean isRouter = ClassUtils.getAllInterfacesForClassAsSet(type).stream()
                .anyMatch(each -> each.getSimpleName().equals("RouterFunction"));
        return (methods.isEmpty() || isRouter)
                && candidates.stream()
                        .noneMatch(method -> Annotations.nonBlocking(method).isPresent());
    }

    private EntryPoint entryPointOf(Method method) {
        return entryPoints.stream()
                .filter(entryPoint -> entryPoint.claims(type, method))
                .findFirst()
                .orElse(EntryPoint.BEAN_METHOD);
    }

    private void add(Method method, String scheduler) {
        methods.put(method, new BlockingMethod(type, method, scheduler, entryPointOf(method), offloaders));
    }

    private void problem(Method method, String reason, String fix) {
        problems.add(new Problem(BlockingMethod.nameOf(type, method), reason, fix));
    }

    Stream<BlockingMethod> methods() {
        return methods.values().stream();
    }

    public Class<?> type() {
        return type;
    }

    /** Problems of the class as a whole. Each of its {@link #methods()} has yet to be checked. */
    Stream<Problem> problems() {
        return needsProxy
                ? Stream.concat(problems.stream(), entryPoints.stream().flatMap(each -> each.checkProxied(this)))
                : problems.stream();
    }

    boolean needsProxy() {
        return needsProxy;
    }

    /** Takes the method as the class, a superclass or an interface declares it. */
    public @Nullable BlockingMethod find(Method method) {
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
