package dev.offload.offloading.webflux;

import dev.offload.offloading.scheduler.PoolTimer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.core.io.buffer.DataBufferUtils;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * Joins encoded rows that follow each other closely, so that the event loop is woken for each batch and not for each
 * row. A row after a pause, and so the first, goes out at once; any other waits for a millisecond at most.
 *
 * <p>A server's demand counts buffers, whatever their size. So what is held for a slow client is bounded in bytes here:
 * batches go out only while the connection has room, and rows are requested only while few batches wait.
 */
final class CoalescingSubscriber implements CoreSubscriber<DataBuffer>, Subscription {

    private static final int BATCH_BYTES = 16 * 1024;
    private static final long HOLD_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private static final int MAX_QUEUED_BYTES = 2 * BATCH_BYTES;

    /** One request is for as many rows as should fill a batch, and for this many at most. */
    private static final int MAX_PREFETCH = 64;

    private final Context context;
    private final DataBufferFactory buffers;
    private final PoolTimer timer;
    private final Executor whenWritable;
    private Subscription upstream = Operators.emptySubscription();

    // Guarded by this.
    private final Deque<DataBuffer> queued = new ArrayDeque<>();
    private @Nullable CoreSubscriber<? super DataBuffer> actual;
    private @Nullable DataBuffer current;
    private long finishedAt = System.nanoTime() - HOLD_NANOS;
    private long demand;
    private int outstanding;
    private int queuedBytes;

    /** The size of the largest recent row. */
    private int rowBytes;

    /** Grows with each row, as the first says little about the size of the rest: an event's is only "data:". */
    private int window = 1;

    /** What has been sent since the connection last had room. */
    private int sentBytes;

    private boolean awaitingRoom;
    private boolean filledABatch;
    private @Nullable Future<?> flushTimer;
    private boolean draining;
    private boolean ended;
    private @Nullable Throwable error;

    CoalescingSubscriber(
            CoreSubscriber<? super DataBuffer> actual,
            DataBufferFactory buffers,
            PoolTimer timer,
            Executor whenWritable) {
        this.actual = actual;
        this.context = actual.currentContext();
        this.buffers = buffers;
        this.timer = timer;
        this.whenWritable = whenWritable;
    }

    @Override
    public Context currentContext() {
        return context;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        upstream = subscription;
        if (actual != null) {
            actual.onSubscribe(this);
        }
    }

    @Override
    public void onNext(DataBuffer row) {
        boolean work;
        synchronized (this) {
            if (actual == null) {
                DataBufferUtils.release(row);
                return;
            }
            outstanding--;
            window = Math.min(MAX_PREFETCH, window + 1);
            add(row);
            if (current != null && flushTimer == null) {
                flushTimer = timer.schedule(HOLD_NANOS, this::flushOnTimeout);
            }
            work = hasBatchToSend() || needsRows();
        }

        if (work) {
            drain();
        }
    }

    private void add(DataBuffer row) {
        int size = row.readableByteCount();
        rowBytes = Math.max(size, rowBytes - rowBytes / 8);
        if (current != null && current.readableByteCount() + size <= BATCH_BYTES) {
            append(current, row);
            return;
        }
        filledABatch |= current != null;
        boolean afterPause = current == null && System.nanoTime() - finishedAt >= HOLD_NANOS;
        finishBatch();
        if (afterPause || size > BATCH_BYTES / 4) {
            current = row;
            finishBatch();
        } else {
            current = buffers.allocateBuffer(filledABatch ? BATCH_BYTES : size);
            append(current, row);
        }
    }

    private static void append(DataBuffer batch, DataBuffer row) {
        batch.write(row);
        DataBufferUtils.release(row);
    }

    private void finishBatch() {
        if (current != null) {
            queued.add(current);
            queuedBytes += current.capacity();
            current = null;
            finishedAt = System.nanoTime();
        }
    }

    private void flushOnTimeout() {
        synchronized (this) {
            flushTimer = null;
            finishBatch();
        }
        drain();
    }

    @Override
    public void onError(Throwable failure) {
        end(failure);
    }

    @Override
    public void onComplete() {
        end(null);
    }

    private void end(@Nullable Throwable failure) {
        synchronized (this) {
            finishBatch();
            ended = true;
            error = failure;
            if (flushTimer != null) {
                flushTimer.cancel(false);
            }
        }
        drain();
    }

    @Override
    public void request(long amount) {
        if (amount <= 0) {
            upstream.cancel();
            end(new IllegalArgumentException("Rule 3.9 of Reactive Streams: demand must be positive, not " + amount));
            return;
        }
        synchronized (this) {
            demand = Operators.addCap(demand, amount);
        }
        drain();
    }

    @Override
    public void cancel() {
        synchronized (this) {
            actual = null;
            finishBatch();
            queued.forEach(DataBuffers::release);
            queued.clear();
        }
        upstream.cancel();
    }

    private boolean hasBatchToSend() {
        return demand > 0 && !queued.isEmpty() && sentBytes < BATCH_BYTES;
    }

    private boolean needsRows() {
        return actual != null
                && !ended
                && queuedBytes < MAX_QUEUED_BYTES
                && queued.size() < MAX_PREFETCH
                && outstanding <= prefetch() / 2;
    }

    private int prefetch() {
        return Math.min(window, 1 + BATCH_BYTES / Math.max(1, rowBytes));
    }

    private void drain() {
        send();
        boolean awaitRoom;
        int rows;
        synchronized (this) {
            awaitRoom = sentBytes >= BATCH_BYTES && !draining && !awaitingRoom;
            awaitingRoom |= awaitRoom;
            rows = needsRows() ? prefetch() : 0;
            outstanding += rows;
        }
        if (awaitRoom) {
            whenWritable.execute(this::resume);
        }
        // Outside of send: a source may go on emitting from within this call, or block in it.
        if (rows > 0) {
            upstream.request(rows);
        }
    }

    private void resume() {
        synchronized (this) {
            sentBytes = 0;
            awaitingRoom = false;
        }
        drain();
    }

    /** One thread sends at a time. It also sends the batches that other threads add meanwhile. */
    private void send() {
        for (boolean sending = false; ; sending = true) {
            CoreSubscriber<? super DataBuffer> target;
            DataBuffer batch = null;
            synchronized (this) {
                target = actual;
                if (target == null || (draining && !sending)) {
                    return;
                }
                draining = hasBatchToSend();
                if (draining) {
                    demand--;
                    batch = queued.remove();
                    queuedBytes -= batch.capacity();
                    sentBytes += batch.readableByteCount();
                } else if (ended && queued.isEmpty()) {
                    actual = null;
                } else {
                    return;
                }
            }
            if (batch != null) {
                sendBatch(target, batch);
            } else if (error != null) {
                target.onError(error);
            } else {
                target.onComplete();
            }
        }
    }

    private void sendBatch(CoreSubscriber<? super DataBuffer> target, DataBuffer batch) {
        try {
            target.onNext(batch);
        } catch (Throwable fatal) {
            // Operators rethrow errors such as a LinkageError, and the response would never end.
            cancel();
            target.onError(fatal);
        }
    }
}
