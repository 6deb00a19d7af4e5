package dev.offload.detection.findings;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** The live contexts that share one detector. */
public final class Receivers {

    private final List<Receiver> receivers = new CopyOnWriteArrayList<>();

    /** What one context accepts, where it counts the rest, and whether the rest must throw. */
    public record Receiver(Allowances allowances, Findings findings, boolean fail) {}

    public void add(Receiver receiver) {
        receivers.add(receiver);
    }

    public void remove(Receiver receiver) {
        receivers.remove(receiver);
    }

    public boolean isEmpty() {
        return receivers.isEmpty();
    }

    public boolean anyFails() {
        return receivers.stream().anyMatch(Receiver::fail);
    }

    /** Gives the call to each context that does not allow it. Returns whether one of those wants it to fail. */
    public boolean deliver(BlockingCall call) {
        boolean fail = false;
        boolean logged = false;
        Map<Boolean, List<Receiver>> byAllowance = receivers.stream()
                .collect(Collectors.partitioningBy(
                        receiver -> receiver.allowances().allows(call)));
        boolean allowedElsewhere = !byAllowance.getOrDefault(true, List.of()).isEmpty();
        for (Receiver receiver : byAllowance.getOrDefault(false, List.of())) {
            // The contexts write to the same log, so only one of them reports a call.
            logged |= receiver.findings().add(call, !logged);
            receiver.findings().publish(call, allowedElsewhere);
            fail |= receiver.fail();
        }
        return fail;
    }
}
