package dev.offload.offloading.transaction;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.web.StreamResults;
import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ReflectionUtils;

/**
 * The rows of a {@code Stream} that a transactional handler returned. The transaction stays open, and is on a thread
 * only while a row is read, so a slow client holds a permit and a connection but no thread. It commits after the last
 * row, and rolls back if the stream is closed before that.
 */
final class TransactionalStream extends Spliterators.AbstractSpliterator<Object> {
    private static final int CLEAR_EVERY = 1_000;

    private final SuspendableTransaction transaction;
    private final Stream<?> rows;
    private final Runnable clearPersistenceContext;
    private final Runnable releasePermit;

    /** A stream that is closed during a read waits for it. A monitor would pin a virtual thread. */
    private final ReentrantLock lock = new ReentrantLock();

    private @Nullable Iterator<?> iterator;
    private long count;

    /** Rows that are all loaded gain nothing from being detached, and may have lazy associations. */
    private boolean inMemory;

    private boolean exhausted;
    private volatile boolean ended;

    private TransactionalStream(
            SuspendableTransaction transaction, Stream<?> rows, Call call, Runnable clearPersistenceContext) {
        super(Long.MAX_VALUE, ORDERED);
        this.transaction = transaction;
        this.rows = rows;
        this.clearPersistenceContext = clearPersistenceContext;
        this.releasePermit = call.keepPermit();
    }

    /** Invokes the handler in the transaction, and returns its result with a stream of this kind. */
    static @Nullable Object invoke(SuspendableTransaction transaction, Call call, Runnable clearPersistenceContext)
            throws Throwable {
        boolean enclosed = TransactionSynchronizationManager.isSynchronizationActive();
        Object result = transaction.step(() -> StreamResults.replace(
                transaction.proceed(), rows -> !enclosed && transaction.keepOpen() ? rows : readAll(rows)));
        if (!transaction.isKeptOpen()) {
            return result;
        }
        transaction.suspend();
        return StreamResults.replace(result, rows -> {
            TransactionalStream stream = new TransactionalStream(transaction, rows, call, clearPersistenceContext);
            // Nobody reads the rows if advice denies the call, or the client accepts none of their media types.
            call.cleanUpOnEnd(() -> !stream.ended, stream::close);
            return StreamSupport.stream(stream, false).onClose(stream::close);
        });
    }

    private static Stream<?> readAll(Stream<?> rows) {
        try (rows) {
            return rows.toList().stream();
        }
    }

    @Override
    public boolean tryAdvance(Consumer<? super Object> action) {
        Object row;
        lock.lock();
        try {
            if (ended && !exhausted) {
                throw new CancellationException("The stream was closed before its last row");
            }
            row = exhausted ? null : read();
        } finally {
            lock.unlock();
        }
        if (!exhausted) {
            action.accept(row);
        }
        return !exhausted;
    }

    private @Nullable Object read() {
        transaction.resume();
        try {
            if (iterator == null) {
                Spliterator<?> source = rows.spliterator();
                inMemory = source.estimateSize() != Long.MAX_VALUE;
                iterator = Spliterators.iterator(source);
            }
            if (++count % CLEAR_EVERY == 0 && !inMemory) {
                clearPersistenceContext.run();
            }
            if (iterator.hasNext()) {
                Object row = iterator.next();
                transaction.suspend();
                return row;
            }
        } catch (Throwable error) {
            end(error);
        }
        exhausted = true;
        end(null);
        return null;
    }

    /** Commits, or applies the rollback rules to the error and throws it. */
    private void end(@Nullable Throwable error) {
        ended = true;
        try {
            transaction.step(() -> {
                try (rows) {
                    if (error != null) {
                        throw error;
                    }
                    return null;
                }
            });
        } catch (Throwable failure) {
            ReflectionUtils.rethrowRuntimeException(failure);
        } finally {
            releasePermit.run();
        }
    }

    private void close() {
        lock.lock();
        try {
            if (!ended) {
                ended = true;
                abandon();
            }
        } finally {
            lock.unlock();
        }
    }

    private void abandon() {
        try {
            transaction.resume();
            rows.close();
        } finally {
            try {
                transaction.abandon();
            } finally {
                releasePermit.run();
            }
        }
    }
}
