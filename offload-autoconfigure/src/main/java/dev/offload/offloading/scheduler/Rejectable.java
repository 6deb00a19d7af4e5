package dev.offload.offloading.scheduler;

import dev.offload.OffloadRejectedException;
import java.util.function.Supplier;

/** Work whose caller can be told that it will not be done. */
public interface Rejectable {

    /** Getting the exception counts a rejection, so a call that has already ended must not get it. */
    void reject(Supplier<OffloadRejectedException> rejection);
}
