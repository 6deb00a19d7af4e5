package dev.offload.detection.blockhound;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A finding while it is being counted. It holds only text, so it keeps no class loader alive. */
final class Tally {

    final String call;
    final String culprit;
    final AtomicLong count = new AtomicLong();

    /** Null if another context logs it. */
    final @Nullable String warning;

    private final String location;
    private final List<String> stack;

    Tally(String call, String culprit, String location, List<String> stack, @Nullable String warning) {
        this.call = call;
        this.culprit = culprit;
        this.location = location;
        this.stack = stack;
        this.warning = warning;
    }

    Finding snapshot() {
        return new Finding(call, culprit, location, count.get(), stack);
    }
}
