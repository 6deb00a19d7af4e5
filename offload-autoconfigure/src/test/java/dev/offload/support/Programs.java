package dev.offload.support;

import java.util.Optional;
import org.junit.jupiter.api.Assumptions;

/** What a test does about a program that the machine lacks. */
public final class Programs {

    private Programs() {}

    /** Skips the test with a message if the program is absent, or fails it when {@code CI=true}. */
    public static <T> T require(Optional<T> program, String description) {
        String message = "This test needs " + description;
        if (program.isEmpty() && "true".equals(System.getenv("CI"))) {
            throw new AssertionError(message);
        }
        return program.orElseGet(() -> Assumptions.abort(message));
    }
}
