package dev.offload.detection.blockhound;

import dev.offload.detection.findings.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of detection in one application context.
 *
 * @param detector {@code blockhound} or {@code flight-recorder}, or null if neither runs
 * @param active whether Offload's installation of BlockHound has passed its self-test
 * @param reason why not, or null if it is active
 * @param mode {@code report} or {@code fail}; while active, the strictest among the JVM's contexts
 * @param notes where the JVM's one detector falls short of this context's settings
 * @param findings the most frequent first
 */
public record BlockHoundReport(
        @Nullable String detector,
        boolean active,
        @Nullable String reason,
        String mode,
        List<String> notes,
        List<Finding> findings) {}
