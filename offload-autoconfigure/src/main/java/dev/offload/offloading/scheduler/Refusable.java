package dev.offload.offloading.scheduler;

import dev.offload.OffloadRejectedException;
import java.util.function.Supplier;

/** Work whose caller can be told that it will not be done. */
public interface Refusable {

    /** Taking the exception counts it, so a call that has just ended in another way must leave it. */
    void refuse(Supplier<OffloadRejectedException> rejection);
}
