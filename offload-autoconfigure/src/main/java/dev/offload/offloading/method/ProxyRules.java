package dev.offload.offloading.method;

import dev.offload.offloading.method.BlockingMethod.Role;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** What keeps a proxy from reaching a method. */
final class ProxyRules {

    private ProxyRules() {}

    /** Holds for a handler that needs no proxy too, so that adding {@code @Valid} to one cannot break it. */
    static @Nullable Problem obstacle(BlockingMethod blocking) {
        String name = blocking.operation().name();
        String modifier = obstructingModifier(blocking.method);
        if (modifier != null) {
            return new Problem(
                    name,
                    "it is " + modifier + ", so no proxy can intercept it.",
                    "Remove '" + modifier + "' and call it from another bean, or wrap its work in Offload.call.");
        }
        boolean throughInterface = blocking.role() != Role.HANDLER
                && ClassUtils.getInterfaceMethodIfPossible(blocking.method, blocking.type)
                        .getDeclaringClass()
                        .isInterface();
        if (Modifier.isFinal(blocking.type.getModifiers()) && !throughInterface) {
            return new Problem(
                    name, "its class is final, so it can have no proxy.", "Remove 'final'. In Kotlin, make it open.");
        }
        return null;
    }

    /** The framework would call such a method on the controller's proxy, whose fields are null. */
    static Stream<Problem> bypassedIn(ClassScan scan) {
        Class<?> controller = scan.type;
        return Arrays.stream(ReflectionUtils.getUniqueDeclaredMethods(controller, Declarations::isWebCallback))
                .filter(method -> scan.find(method) == null)
                .filter(method -> !Modifier.isStatic(method.getModifiers()) && obstructingModifier(method) != null)
                .map(method -> new Problem(
                        BlockingMethod.nameOf(controller, method),
                        "it is " + obstructingModifier(method) + ", and @Blocking gives this controller a proxy.",
                        "Remove '" + obstructingModifier(method) + "'."));
    }

    private static @Nullable String obstructingModifier(Method method) {
        int found = method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL);
        return found == 0 ? null : Modifier.toString(found);
    }
}
