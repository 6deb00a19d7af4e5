package dev.offload.consumers;

import java.util.List;

/** The Boot releases that the consumer projects are built for. */
final class Boot {

    /** For {@code @FieldSource}. */
    static final String EACH = "dev.offload.consumers.Boot#RELEASES";

    static final String OLDEST = System.getProperty("boot.oldest");
    static final List<String> RELEASES = List.of(OLDEST, System.getProperty("boot.newest"));

    private Boot() {}
}
