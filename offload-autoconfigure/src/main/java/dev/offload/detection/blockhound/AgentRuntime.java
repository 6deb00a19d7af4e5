package dev.offload.detection.blockhound;

import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The public static fields that instrumented methods consult. BlockHound's builder can replace a callback, but cannot
 * add one beside another, nor change anything after installation. These fields can.
 */
final class AgentRuntime {

    private static final String TYPE = "reactor.blockhound.BlockHoundRuntime";

    /** Takes the class name, the method name and the modifiers of each blocking call on a watched thread. */
    static final Field<Consumer<Object[]>> CALLBACK = new Field<>("blockingMethodConsumer");

    static final Field<Predicate<Thread>> WATCHED = new Field<>("threadPredicate");

    /** Threads for which {@link #WATCHED} is asked at each call. The others keep their first answer for life. */
    static final Field<Predicate<Thread>> ASKED_EACH_TIME = new Field<>("dynamicThreadPredicate");

    private AgentRuntime() {}

    /** An installation puts the class on the boot class path. */
    static boolean isInstalled() {
        try {
            type();
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    static boolean declares(StackWalker.StackFrame frame) {
        return frame.getClassName().equals(TYPE);
    }

    private static Class<?> type() throws ClassNotFoundException {
        return Class.forName(TYPE, false, null);
    }

    record Field<T>(String name) {

        @SuppressWarnings("unchecked")
        T get() throws ReflectiveOperationException {
            return (T) type().getField(name).get(null);
        }

        void set(T value) throws ReflectiveOperationException {
            type().getField(name).set(null, value);
        }
    }
}
