package dev.offload.offloading.scheduler;

import dev.offload.OffloadRejectedException.Reason;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says why a scheduler rejects calls and what to change, at most once an interval. */
final class RejectionLog implements PoolListener {

    private static final Logger log = LoggerFactory.getLogger(RejectionLog.class);
    private static final long INTERVAL_SECONDS = 30;

    private final Supplier<PoolSettings> current;
    private final AtomicLong quietUntil = new AtomicLong(System.nanoTime());
    private final AtomicLong total = new AtomicLong();

    RejectionLog(Supplier<PoolSettings> settings) {
        this.current = settings;
    }

    @Override
    public void rejected(Reason reason) {
        long count = total.incrementAndGet();
        long now = System.nanoTime();
        long until = quietUntil.get();
        if (now - until >= 0 && quietUntil.compareAndSet(until, now + TimeUnit.SECONDS.toNanos(INTERVAL_SECONDS))) {
            log.warn(
                    "Scheduler '{}' rejected a call ({} so far; logged at most every {} s): {}",
                    current.get().name(),
                    count,
                    INTERVAL_SECONDS,
                    explain(reason));
        }
    }

    private String explain(Reason reason) {
        PoolSettings settings = current.get();
        String remedy = " If what its tasks wait for can take more load, raise " + settings.property("max-concurrency")
                + "; to ride out longer bursts, raise ";
        String threads = "its " + settings.maxConcurrency() + " threads are busy"
                + (settings.maxConcurrency() > Permits.EXACT_UP_TO ? " or kept for other operations" : "");
        String fairShare = settings.maxWaitingRequests() < settings.queueCapacity()
                ? ", or this operation has its share of the " + settings.maxWaitingRequests()
                        + " waiting requests that the heap has room for"
                : settings.queueCapacity() > WaitQueue.EXACT_UP_TO ? ", or this operation has its share of it" : "";
        return switch (reason) {
            case QUEUE_FULL ->
                threads + " and its queue of " + settings.queueCapacity() + " is full" + fairShare + "." + remedy
                        + (settings.maxWaitingRequests() < settings.queueCapacity()
                                ? "the JVM's heap"
                                : settings.property("queue-capacity"))
                        + ".";
            case WAIT_EXCEEDED ->
                threads + " and the call waited for " + settings.maxQueueWait() + "." + remedy
                        + settings.property("max-queue-wait") + ".";
            case SHUTDOWN -> "it is shutting down.";
        };
    }
}
