package dev.offload.detection.blockhound;

import dev.offload.util.MethodNames;
import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Set;

/**
 * One intercepted call.
 *
 * @param frames the stack, from the intercepted method outwards
 * @param entry the index of the frame through which the caller entered the JDK. It means more to a reader than the
 *     intercepted method ({@code FutureTask#get}, not {@code Unsafe#park}), and changes less between Java versions.
 */
record BlockingCall(String thread, List<StackTraceElement> frames, int entry) {

    // A method reference has only a hidden frame. Without it, map(Future::get).toList() would be named toList.
    private static final StackWalker WALKER =
            StackWalker.getInstance(Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES));

    private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();

    /** For use inside BlockHound's callback. */
    static BlockingCall current() {
        List<StackFrame> stack = WALKER.walk(frames ->
                frames.dropWhile(frame -> !AgentRuntime.declares(frame)).skip(1).toList());
        long inJdk = stack.stream().allMatch(BlockingCall::isJdk)
                ? 0
                : stack.stream()
                        .takeWhile(BlockingCall::isJdk)
                        .filter(BlockingCall::isVisible)
                        .count();
        return new BlockingCall(
                Thread.currentThread().getName(),
                stack.stream()
                        .filter(BlockingCall::isVisible)
                        .map(StackFrame::toStackTraceElement)
                        .toList(),
                (int) Math.max(0, inJdk - 1));
    }

    /** {@code Thread#sleep}. */
    String name() {
        return nameOf(frames.get(entry));
    }

    /** The frame that made the call. */
    StackTraceElement caller() {
        return frames.get(Math.min(entry + 1, frames.size() - 1));
    }

    @Override
    public String toString() {
        return "Blocking call " + name() + " on " + thread;
    }

    static String nameOf(StackTraceElement frame) {
        return MethodNames.of(frame.getClassName(), frame.getMethodName());
    }

    private static boolean isJdk(StackFrame frame) {
        ClassLoader loader = frame.getDeclaringClass().getClassLoader();
        return loader == null || loader == PLATFORM;
    }

    private static boolean isVisible(StackFrame frame) {
        return !frame.getDeclaringClass().isHidden();
    }
}
