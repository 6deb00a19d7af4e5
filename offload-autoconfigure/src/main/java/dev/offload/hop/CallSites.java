package dev.offload.hop;

import dev.offload.stack.MethodNames;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.function.Predicate;

/** Names the work that is handed to the {@code Offload} bean after the method that it came from. */
final class CallSites {

    private static final StackWalker STACK = StackWalker.getInstance();
    private static final String OURS = CallSites.class.getPackageName() + ".";

    /** A lambda has a class of its own, so the stack is read once for each. */
    private static final ClassValue<Optional<String>> BY_CLASS = new ClassValue<>() {
        @Override
        protected Optional<String> computeValue(Class<?> type) {
            if (type.getClassLoader() == null) {
                return Optional.empty();
            }
            String name = type.getName();
            int lambda = name.indexOf("$$Lambda");
            if (lambda > 0) {
                String host = name.substring(0, lambda);
                return caller(host::equals).or(() -> Optional.of(MethodNames.of(host, "lambda")));
            }
            Method declaring = type.getEnclosingMethod();
            return Optional.of(
                    declaring == null
                            ? MethodNames.of(name, Runnable.class.isAssignableFrom(type) ? "run" : "call")
                            : MethodNames.of(declaring.getDeclaringClass().getName(), declaring.getName()));
        }
    };

    private CallSites() {}

    static String nameOf(Object work) {
        return BY_CLASS.get(work.getClass()).orElseGet(CallSites::nameOfWrapped);
    }

    /** For work inside one of the JDK's wrappers, such as those of {@code CompletableFuture}. */
    private static String nameOfWrapped() {
        return caller(type -> !type.startsWith("java.")
                        && !type.startsWith(OURS)
                        && !type.startsWith("dev.offload.scheduler."))
                .orElseGet(() -> {
                    Call running = Call.current();
                    return running == null ? "Offload#executor" : running.operation();
                });
    }

    private static Optional<String> caller(Predicate<String> className) {
        return STACK.walk(frames -> frames.filter(frame -> className.test(frame.getClassName()))
                .findFirst()
                .map(frame -> MethodNames.of(frame.getClassName(), frame.getMethodName())));
    }
}
