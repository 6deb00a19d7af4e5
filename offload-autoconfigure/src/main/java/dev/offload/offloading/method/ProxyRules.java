package dev.offload.offloading.method;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.util.ClassUtils;

/** What keeps a proxy from intercepting a method. */
public final class ProxyRules {
    private ProxyRules() {}

    /** {@code interfaceSuffices} says whether the method's callers could do with a proxy of its interfaces. */
    public static @Nullable Problem check(BlockingMethod blocking, boolean interfaceSuffices) {
        Method method = blocking.method();
        Class<?> type = blocking.beanClass();
        String modifier = obstructingModifier(method);
        if (modifier != null) {
            return blocking.problem(
                    "it is " + modifier + ", so no proxy can intercept it.",
                    "Remove '" + modifier + "' and call it from another bean, or wrap its work in Offload.call.");
        }
        boolean inInterface = ClassUtils.getAllInterfacesForClassAsSet(type).stream()
                .flatMap(each -> Arrays.stream(each.getMethods()))
                .anyMatch(declared -> declared.equals(method)
                        || AopUtils.getMostSpecificMethod(declared, type).equals(method));
        if (canSubclass(type) || (interfaceSuffices && inInterface)) {
            return null;
        }
        if (Modifier.isFinal(type.getModifiers())) {
            return blocking.problem(
                    "its class is final, so it can have no proxy.", "Remove 'final'. In Kotlin, make it open.");
        }
        if (!blocking.needsProxy()) {
            return null;
        }
        return type.isSealed()
                ? blocking.problem("its class is sealed, so it can have no proxy.", "Remove 'sealed'.")
                : blocking.problem(
                        "its class has only private constructors, so it can have no proxy.",
                        "Remove 'private' from the class and from its constructor.");
    }

    static boolean canSubclass(Class<?> type) {
        return !Modifier.isFinal(type.getModifiers())
                && !type.isSealed()
                && Arrays.stream(type.getDeclaredConstructors())
                        .anyMatch(constructor -> !Modifier.isPrivate(constructor.getModifiers()));
    }

    /** Returns null if a proxy's subclass can override the method. */
    public static @Nullable String obstructingModifier(Method method) {
        int found = method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL);
        return found == 0 ? null : Modifier.toString(found);
    }
}
