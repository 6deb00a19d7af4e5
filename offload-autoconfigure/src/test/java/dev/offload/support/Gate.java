package dev.offload.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Holds threads until a test lets them go. */
public final class Gate implements AutoCloseable {

    private static final long SECONDS = App.DEADLINE.toSeconds();

    private final Semaphore arrivals = new Semaphore(0);
    private final CountDownLatch opened = new CountDownLatch(1);

    /** Blocks until the gate opens, and returns the thread's name. */
    public String pass() {
        arrivals.release();
        try {
            assertThat(opened.await(SECONDS, TimeUnit.SECONDS))
                    .as("the gate opened")
                    .isTrue();
        } catch (InterruptedException e) {
            throw new IllegalStateException("interrupted at the gate", e);
        }
        return Thread.currentThread().getName();
    }

    /** Waits for this many more threads to reach the gate. */
    public void awaitArrivals(int threads) {
        try {
            assertThat(arrivals.tryAcquire(threads, SECONDS, TimeUnit.SECONDS))
                    .as("%d threads reached the gate", threads)
                    .isTrue();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public void open() {
        opened.countDown();
    }

    @Override
    public void close() {
        open();
    }
}
