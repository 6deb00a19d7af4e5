package dev.offload.detection.watchdog;

/** The task that a loop gets. All that the loop does for the watchdog is to note the time. */
final class Heartbeat implements Runnable {

    final long sentAt = System.nanoTime();

    /** Half the time for which the loop had no heartbeat: a stall is as likely to have begun before as after. */
    private final long unseen;

    private volatile long pausedNanos;
    private volatile long answeredAt;
    private volatile boolean answered;

    Heartbeat(long lastSeenWell, long period) {
        unseen = Math.min(sentAt - lastSeenWell, period) / 2;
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

    /** How long it has waited while the process ran. */
    long waited(long now) {
        return end(now) - sentAt - pausedNanos;
    }

    long stallLength(long now) {
        return waited(now) + unseen;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the watchdog's thread writes.
    void discount(long from, long to) {
        pausedNanos += Math.max(0, Math.min(end(to), to) - from);
    }
}
