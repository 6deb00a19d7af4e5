package dev.offload.detection.findings;

import dev.offload.util.MethodNames;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One blocking call on a thread that must not block.
 *
 * @param name {@code Thread#sleep}
 * @param frames the stack, innermost first; never empty
 * @param caller the frame that made the call
 * @param references the classes that wrote the method references and lambdas between the call and Reactor
 * @param time when the call began
 * @param duration null if the call has not ended
 */
public record BlockingCall(
        String name,
        String thread,
        List<StackTraceElement> frames,
        StackTraceElement caller,
        List<String> references,
        Instant time,
        @Nullable Duration duration) {

    /** The name of a wait to enter a monitor, which is not a method. */
    public static final String SYNCHRONIZED = "synchronized";

    /** The name of a {@code block()} or one of its kin, which Reactor refuses with an exception. */
    public static final String REFUSED_BLOCK = "block()";

    private static final String LAMBDA = "$$Lambda";

    private static final List<String> LOCK_INTERNALS =
            List.of("java.util.concurrent.locks.", "jdk.internal.misc.Unsafe", "java.lang.Thread");

    // Not await, park or sleep, which wait for other work to end.
    private static final Set<String> LOCK_METHODS =
            Set.of("lock", "lockInterruptibly", "tryLock", "readLock", "writeLock", "onSpinWait", "yield");

    /** A frame as a detector has it. A method reference has only a hidden one. */
    public record Frame(StackTraceElement element, boolean jdk, boolean hidden) {}

    /**
     * Names the call after the method through which the caller entered the JDK. That means more to a reader than the
     * blocking method ({@code FutureTask#get}, not {@code Unsafe#park}), and changes less between Java versions.
     * Whatever happens while a JDBC connection is taken is named after that.
     *
     * @param operation the name if {@code stack} does not start in the JDK or never leaves it, and of a wait for a monitor
     */
    public static BlockingCall of(
            String operation, String thread, List<Frame> stack, Instant time, @Nullable Duration duration) {
        List<StackTraceElement> frames = stack.stream()
                .filter(frame -> !frame.hidden())
                .map(Frame::element)
                .toList();
        int entry = JdbcConnections.outermostIn(frames);
        if (entry < 0 && !stack.stream().allMatch(Frame::jdk)) {
            entry = (int) stack.stream()
                            .takeWhile(Frame::jdk)
                            .filter(frame -> !frame.hidden())
                            .count()
                    - 1;
        }
        String name = entry < 0 || operation.equals(SYNCHRONIZED)
                ? operation
                : MethodNames.of(
                        frames.get(entry).getClassName(), frames.get(entry).getMethodName());
        return new BlockingCall(
                name,
                thread,
                frames,
                frames.get(Math.min(entry + 1, frames.size() - 1)),
                references(stack),
                time,
                duration);
    }

    private static List<String> references(List<Frame> stack) {
        return stack.stream()
                .map(frame -> frame.element().getClassName())
                .takeWhile(type -> !Libraries.isOperator(type))
                .filter(type -> type.contains(LAMBDA))
                .map(type -> type.substring(0, type.indexOf(LAMBDA)))
                .toList();
    }

    /** The call that {@code thread} is in, named after the top of its stack. */
    public static BlockingCall sampled(Thread thread, List<StackTraceElement> frames) {
        StackTraceElement top = frames.getFirst();
        String name = MethodNames.of(top.getClassName(), top.getMethodName());
        return new BlockingCall(name, thread.getName(), frames, top, List.of(), Instant.now(), null);
    }

    /** The frame that waits for a lock, if that is what the call does. */
    Optional<StackTraceElement> lockTaker() {
        if (name.equals(SYNCHRONIZED)) {
            return Optional.of(frames.getFirst());
        }
        int taker = (int) frames.stream()
                .takeWhile(frame -> Libraries.isIn(frame, LOCK_INTERNALS))
                .count();
        return taker > 0
                        && taker < frames.size()
                        && LOCK_METHODS.contains(frames.get(taker - 1).getMethodName())
                ? Optional.of(frames.get(taker))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return "Blocking call " + name + " on " + AsyncLog.printable(thread);
    }
}
