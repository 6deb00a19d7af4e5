package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Publishers;
import dev.offload.offloading.scheduler.PoolTimer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.core.io.buffer.DataBufferUtils;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * Joins encoded rows that follow each other closely, so that the event loop is woken for each batch and not for each
 * row. A row after a pause, and so the first, goes out at once; any other waits for a millisecond at most.
 */
final class Batches implements CoreSubscriber<DataBuffer>, Subscription {

    private static final int BATCH_BYTES = 16 * 1024;
    private static final long HOLD_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** Rows are asked for in lots of this size, and only while fewer than {@link #AHEAD} batches wait for the server. */
    private static final int LOT = 64;

    private static final int AHEAD = 4;

    private final Context context;
    private final DataBufferFactory buffers;
    private final PoolTimer timer;
    private Subscription upstream = Operators.emptySubscription();

    // Guarded by this.
    private final Deque<DataBuffer> full = new ArrayDeque<>();
    private @Nullable CoreSubscriber<? super DataBuffer> server;
    private @Nullable DataBuffer filling;
    private long sealedAt = System.nanoTime() - HOLD_NANOS;
    private long demand;
    private int expected;
    private boolean filledOne;
    private @Nullable Future<?> alarm;
    private boolean draining;
    private boolean ended;
    private @Nullable Throwable error;

    static Flux<DataBuffer> of(Flux<DataBuffer> rows, DataBufferFactory buffers, PoolTimer timer) {
        return Publishers.flux(server -> rows.subscribe(new Batches(server, buffers, timer)));
    }

    private Batches(CoreSubscriber<? super DataBuffer> server, DataBufferFactory buffers, PoolTimer timer) {
        this.server = server;
        this.context = server.currentContext();
        this.buffers = buffers;
        this.timer = timer;
    }

    @Override
    public Context currentContext() {
        return context;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        upstream = subscription;
        if (server != null) {
            server.onSubscribe(this);
        }
    }

    @Override
    public void onNext(DataBuffer row) {

        boolean work;
        synchronized (this) {
            if (server == null) {
                DataBufferUtils.release(row);
                return;
            }
            expected--;
            add(row);
            if (filling != null && alarm == null) {
                alarm = timer.schedule(HOLD_NANOS, this::timeIsUp);
            }
            work = hasBatchToSend() || wantsRows();
        }

        if (work) {
            drain();
        }
    }

    private void add(DataBuffer row) {
        int size = row.readableByteCount();
        if (filling != null && filling.readableByteCount() + size <= BATCH_BYTES) {
            append(filling, row);
            return;
        }
        filledOne |= filling != null;
        boolean afterPause = filling == null && System.nanoTime() - sealedAt >= HOLD_NANOS;
        seal();
        if (afterPause || size > BATCH_BYTES / 4) {
            filling = row;
            seal();
        } else {
            filling = buffers.allocateBuffer(filledOne ? BATCH_BYTES : size);
            append(filling, row);
        }
    }

    private static void append(DataBuffer batch, DataBuffer row) {
        batch.write(row);
        DataBufferUtils.release(row);
    }

    private void seal() {
        if (filling != null) {
            full.add(filling);
            filling = null;
            sealedAt = System.nanoTime();
        }
    }

    private void timeIsUp() {
        synchronized (this) {
            alarm = null;
            seal();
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
            seal();
            ended = true;
            error = failure;
            if (alarm != null) {
                alarm.cancel(false);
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
            server = null;
            seal();
            full.forEach(Buffers::release);
            full.clear();
        }
        upstream.cancel();
    }

    private boolean hasBatchToSend() {
        return demand > 0 && !full.isEmpty();
    }

    private boolean wantsRows() {
        return server != null && !ended && expected <= LOT / 2 && full.size() < AHEAD;
    }

    private void drain() {
        send();
        boolean more;
        synchronized (this) {
            more = wantsRows();
            expected += more ? LOT : 0;
        }
        // Outside of send: a source may go on emitting from within this call, or block in it.
        if (more) {
            upstream.request(LOT);
        }
    }

    /** One thread sends at a time, and takes with it what others add meanwhile. */
    private void send() {
        for (boolean mine = false; ; mine = true) {
            CoreSubscriber<? super DataBuffer> target;
            DataBuffer batch = null;
            synchronized (this) {
                target = server;
                if (target == null || (draining && !mine)) {
                    return;
                }
                draining = hasBatchToSend();
                if (draining) {
                    demand--;
                    batch = full.remove();
                } else if (ended && full.isEmpty()) {
                    server = null;
                } else {
                    return;
                }
            }
            if (batch != null) {
                target.onNext(batch);
            } else if (error != null) {
                target.onError(error);
            } else {
                target.onComplete();
            }
        }
    }
}
