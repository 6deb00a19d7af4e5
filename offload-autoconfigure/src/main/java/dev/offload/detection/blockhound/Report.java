package dev.offload.detection.blockhound;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of detection in one application context.
 *
 * @param active whether the self-test's blocking call was detected
 * @param reason why not, or null if it is active
 * @param mode {@code report} or {@code fail}; while active, the strictest among the JVM's contexts
 * @param notes settings that the JVM's one installation could not take
 * @param findings the most frequent first
 */
public record Report(
        boolean active, @Nullable String reason, String mode, List<String> notes, List<Finding> findings) {}
