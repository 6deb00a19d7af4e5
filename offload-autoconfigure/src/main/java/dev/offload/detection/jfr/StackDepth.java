package dev.offload.detection.jfr;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** Flight Recorder's stacks end at 64 frames, which loses the handler under Hibernate. */
final class StackDepth {

    private static final String OPTION = "stackdepth=512";

    private static boolean raised;

    private StackDepth() {}

    /** Raises the limit, which is possible until the JVM's first recording. Returns a note if it may still be 64. */
    static synchronized @Nullable String raise() {
        raised = raised || isSetOnCommandLine() || (!FlightRecorder.isInitialized() && configure());
        return raised
                ? null
                : "Flight Recorder's stacks may end at 64 frames, so a finding can lack its handler and escape an"
                        + " allowance. Start the JVM with -XX:FlightRecorderOptions:" + OPTION + ".";
    }

    private static boolean isSetOnCommandLine() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(argument -> argument.matches("-XX:FlightRecorderOptions.*stackdepth.*"));
    }

    private static boolean configure() {
        try {
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "jfrConfigure",
                            new Object[] {new String[] {OPTION}},
                            new String[] {String[].class.getName()});
            return true;
        } catch (JMException e) {
            return false;
        }
    }
}
