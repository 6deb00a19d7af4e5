package dev.offload.detection.watchdog;

/** The watchdog's own threads, which hold up neither the JVM's exit nor, for long, a context's. */
final class Daemons {

    private static final long PATIENCE_MILLIS = 2_000;

    private Daemons() {}

    static Thread create(String name, Runnable work) {
        Thread thread = new Thread(null, work, name, 0, false);
        thread.setDaemon(true);
        return thread;
    }

    static void awaitEnd(Thread thread) {
        try {
            thread.join(PATIENCE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
