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
import java.util.Set;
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
        HandlerIndex index = new HandlerIndex();
        for (Class<?> type : types) {
            try {
                addHandlers(type, index);
            } catch (IllegalStateException | TypeNotPresentException | LinkageError missingClass) {
                // A method's signature names an absent library, so Spring cannot map this class's methods either.
            }
        }
        return index;
    }

    private void addHandlers(Class<?> type, HandlerIndex index) {
        HandlerKinds kinds = new HandlerKinds(type);
        boolean library = culprits.isLibrary(type.getName());
        if (library && !kinds.servesRequests()) {
            return;
        }
        for (Method method : ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS)) {
            Handler.Kind kind = kinds.of(method);
            String scheduler = scheduler(type, method);
            String declaring = method.getDeclaringClass().getName();
            if (scheduler != null) {
                index.addAnnotated(declaring, method.getName());
            }
            if (kind != null) {
                Handler handler = new Handler(BlockingMethod.nameOf(type, method), kind, library, scheduler);
                index.add(handler, declaring, method.getName());
                if (kind == Handler.Kind.FILTER && !Annotations.isBeanMethod(method)) {
                    index.addClass(handler, type.getName());
                }
            }
        }
    }

    private @Nullable String scheduler(Class<?> type, Method method) {
        BlockingMethod blocking = annotated == null ? null : annotated.find(method, type);
        return blocking != null && blocking.isOffloaded() ? blocking.offloader().schedulerName() : null;
    }
}
