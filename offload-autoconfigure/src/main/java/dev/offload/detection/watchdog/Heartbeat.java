package dev.offload.detection.watchdog;

/** The task that the watchdog sends to a loop. It only records when it ran. */
final class Heartbeat implements Runnable {

    final long sentAt = System.nanoTime();

    /** A stall begins at an unknown time between two heartbeats. Assuming the middle halves the worst error. */
    private final long estimatedHeadStart;

    private volatile long pausedNanos;
    private volatile long answeredAt;
    private volatile boolean answered;

    Heartbeat(long lastResponsive, long period) {
        estimatedHeadStart = Math.min(sentAt - lastResponsive, period) / 2;
    }

    @Override
    public void run() {
        answeredAt = System.nanoTime();
        answered = true;
    }

    boolean isAnswered() {
        return answered;
    }

    /** When it was answered, or else {@code now}. */
    long end(long now) {
        return answered ? answeredAt : now;
    }

    /** How long it has waited, not counting pauses of the whole process. */
    long waited(long now) {
        return end(now) - sentAt - pausedNanos;
    }

    long stallLength(long now) {
        return waited(now) + estimatedHeadStart;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the watchdog's thread writes.
    void subtractPause(long from, long to) {
        pausedNanos += Math.max(0, Math.min(end(to), to) - from);
    }
}
