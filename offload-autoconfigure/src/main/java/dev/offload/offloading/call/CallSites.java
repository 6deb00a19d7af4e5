package dev.offload.offloading.call;

import dev.offload.offloading.scheduler.RunnableTask;
import dev.offload.util.MethodNames;
import java.lang.StackWalker.StackFrame;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Names the work that is handed to the {@code Offload} bean after the method that it came from. */
final class CallSites {

    private static final StackWalker STACK = StackWalker.getInstance();
    private static final List<String> OURS =
            List.of(CallSites.class.getName(), Operation.class.getName(), DefaultOffload.class.getName());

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
                return caller(host::equals)
                        .map(CallSites::nameOfFrame)
                        .or(() -> Optional.of(MethodNames.of(host, "lambda")));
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

    /** Names work that the JDK has wrapped. A future's later stage takes the name of the task that submits it. */
    private static String nameOfWrapped() {
        return caller(type -> !type.startsWith("java.") && !OURS.contains(type))
                .filter(frame -> !frame.getClassName().startsWith("reactor.")
                        && !frame.getClassName().equals(RunnableTask.class.getName()))
                .map(CallSites::nameOfFrame)
                .orElseGet(() -> {
                    Call running = Call.current();
                    return running == null ? "Offload#executor" : running.operation();
                });
    }

    private static Optional<StackFrame> caller(Predicate<String> className) {
        return STACK.walk(frames ->
                frames.filter(frame -> className.test(frame.getClassName())).findFirst());
    }

    private static String nameOfFrame(StackFrame frame) {
        return MethodNames.of(frame.getClassName(), frame.getMethodName());
    }
}
