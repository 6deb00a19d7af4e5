package dev.offload.offloading.call;

import java.util.Iterator;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.SynchronousSink;

/** Pulls from a {@code Stream}. {@code Flux.fromStream} reads ahead of demand, and can close its stream during a read. */
public final class StreamSource<T> {
    private final Stream<T> stream;
    private @Nullable Iterator<T> iterator;

    private StreamSource(Stream<T> stream) {
        this.stream = stream;
    }

    /** Opens a stream for each subscription, and closes it however that ends. */
    public static <T> Flux<T> flux(Callable<? extends Stream<T>> open) {
        return Flux.generate(() -> new StreamSource<>(open.call()), StreamSource::pull, StreamSource::close);
    }

    private StreamSource<T> pull(SynchronousSink<T> sink) {
        if (iterator == null) {
            iterator = stream.iterator();
        }
        if (iterator.hasNext()) {
            sink.next(Objects.requireNonNull(iterator.next(), "A Flux cannot carry the null in this Stream"));
        } else {
            sink.complete();
        }
        return this;
    }

    private void close() {
        // An interrupt that ended a wait for a row must not reach the I/O that closes the stream.
        Thread.interrupted();
        stream.close();
    }
}
