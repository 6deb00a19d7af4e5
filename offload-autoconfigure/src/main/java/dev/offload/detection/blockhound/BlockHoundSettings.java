package dev.offload.detection.blockhound;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;

/** The {@code offload.blockhound} properties of one context. */
public record BlockHoundSettings(@Nullable Boolean enabled, List<String> profiles, boolean fail, List<String> allow) {

    /** Why this context does not want detection, or null if it does. */
    @Nullable
    String whyOff(Environment environment) {
        if (enabled != null) {
            return enabled ? null : "offload.blockhound.enabled is false.";
        }
        return profiles.stream().anyMatch(environment::matchesProfiles)
                ? null
                : "None of the profiles " + profiles + " is active. Activate one, or set"
                        + " offload.blockhound.enabled=true.";
    }

    /** Whether start-up must fail if neither detector works. */
    boolean required() {
        return Boolean.TRUE.equals(enabled);
    }
}
