package dev.offload.detection.handlers;

import dev.offload.detection.findings.Culprits;
import dev.offload.detection.findings.Handler;
import dev.offload.detection.findings.HandlerIndex;
import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.BlockingMethods;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Builds the {@link HandlerIndex} from the classes of the beans. It creates no bean. */
public final class HandlerScanner {

    private final Culprits culprits;
    private final @Nullable BlockingMethods annotated;

    /** {@code annotated} is null in a context that offloads nothing. */
    public HandlerScanner(Culprits culprits, @Nullable BlockingMethods annotated) {
        this.culprits = culprits;
        this.annotated = annotated;
    }

    public HandlerIndex scan(ConfigurableListableBeanFactory beans) {
        Set<Class<?>> types = new LinkedHashSet<>();
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            Class<?> type = beans.getType(name, false);
            if (type != null && Proxy.isProxyClass(type)) {
                type = AutoProxyUtils.determineTargetClass(beans, name);
            }
            if (type != null && !type.isHidden() && !Proxy.isProxyClass(type)) {
                types.add(ClassUtils.getUserClass(type));
            }
        }
        List<BeanMethod> methods =
                types.stream().flatMap(type -> methodsOf(type).stream()).toList();
        HandlerIndex index = new HandlerIndex(methods.stream()
                .filter(method -> method.kind() != null)
                .map(BeanMethod::namedAfter)
                .toList());
        methods.forEach(method -> method.addTo(index));
        return index;
    }

    private List<BeanMethod> methodsOf(Class<?> type) {
        try {
            HandlerKinds kinds = new HandlerKinds(type);
            boolean library = culprits.isLibrary(type.getName());
            if (library && !kinds.servesRequests()) {
                return List.of();
            }
            return Stream.of(ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS))
                    .map(method -> new BeanMethod(type, method, kinds.of(method), library, scheduler(type, method)))
                    .toList();
        } catch (IllegalStateException | TypeNotPresentException | LinkageError missingClass) {
            // A method's signature names an absent library, so Spring cannot map this class's methods either.
            return List.of();
        }
    }

    private @Nullable String scheduler(Class<?> type, Method method) {
        BlockingMethod blocking = annotated == null ? null : annotated.find(method, type);
        return blocking != null && blocking.isOffloaded() ? blocking.offloader().schedulerName() : null;
    }

    /** {@code kind} is null if the method is no handler. */
    private record BeanMethod(
            Class<?> type,
            Method method,
            Handler.@Nullable Kind kind,
            boolean library,
            @Nullable String scheduler) {

        String namedAfter() {
            return BlockingMethod.classNameOf(type, method);
        }

        void addTo(HandlerIndex index) {
            String declaring = method.getDeclaringClass().getName();
            index.addMethod(declaring, method.getName(), scheduler != null);
            if (kind != null) {
                Handler handler = new Handler(index.nameOf(namedAfter(), method.getName()), kind, library, scheduler);
                index.add(handler, declaring, method.getName());
                if (kind == Handler.Kind.FILTER && !Annotations.isBeanMethod(method)) {
                    index.addClass(handler, type.getName());
                }
            }
        }
    }
}
