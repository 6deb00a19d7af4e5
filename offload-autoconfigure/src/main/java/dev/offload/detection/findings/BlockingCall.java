package dev.offload.detection.findings;

import dev.offload.util.MethodNames;
import java.util.List;

/**
 * One blocking call on a thread that must not block.
 *
 * @param frames the stack, from the blocking method outwards
 * @param entry the index of the frame through which the caller entered the JDK. It means more to a reader than the
 *     blocking method ({@code FutureTask#get}, not {@code Unsafe#park}), and changes less between Java versions.
 */
public record BlockingCall(String thread, List<StackTraceElement> frames, int entry) {

    /** {@code Thread#sleep}. */
    String name() {
        return MethodNames.of(
                frames.get(entry).getClassName(), frames.get(entry).getMethodName());
    }

    /** The frame that made the call. */
    StackTraceElement caller() {
        return frames.get(Math.min(entry + 1, frames.size() - 1));
    }

    @Override
    public String toString() {
        return "Blocking call " + name() + " on " + AsyncLog.printable(thread);
    }
}
