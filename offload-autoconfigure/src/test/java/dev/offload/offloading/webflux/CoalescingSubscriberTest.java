package dev.offload.offloading.webflux;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.support.Rig;
import dev.offload.support.Tck;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.core.io.buffer.NettyDataBuffer;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

class CoalescingSubscriberTest {

    private static final byte[] LARGE_ROW = new byte[10_000];

    private final Rig rig = new Rig(1, 1);

    @AfterEach
    void stop() {
        rig.close();
    }

    @TestFactory
    Stream<DynamicTest> followsReactiveStreams() {
        DataBufferFactory buffers = DefaultDataBufferFactory.sharedInstance;
        // The TCK counts batches. Small rows are joined in unpredictable numbers, so an endless source is cut to
        // length.
        Flux<DataBuffer> smallRows = Flux.generate(sink -> sink.next(buffers.wrap(new byte[1_000])));
        Flux<DataBuffer> failing = batched(Flux.error(new IOException()), buffers);
        return Stream.concat(
                Tck.verify(1_000, count -> batched(smallRows, buffers).take(count, false), failing),
                Tck.verify(
                        1_000_000,
                        count -> batched(Flux.range(0, (int) count).map(i -> buffers.wrap(LARGE_ROW)), buffers),
                        failing));
    }

    @Test
    void smallRowsAreJoinedAndNoBatchIsSentWithoutDemand() {
        DataBufferFactory buffers = DefaultDataBufferFactory.sharedInstance;
        Flux<Integer> sizes = batched(Flux.range(0, 10_000).map(i -> buffers.wrap(new byte[100])), buffers)
                .map(DataBuffer::readableByteCount);
        List<Integer> seen = new CopyOnWriteArrayList<>();

        StepVerifier.create(sizes.doOnNext(seen::add), 2)
                .expectNextCount(2)
                .expectNoEvent(Duration.ofMillis(50))
                .thenRequest(Long.MAX_VALUE)
                .thenConsumeWhile(size -> true)
                .expectComplete()
                .verify(DEADLINE);

        assertThat(seen).hasSizeLessThan(1_000).allMatch(size -> size <= 16 * 1024);
        assertThat(seen.stream().mapToInt(size -> size).sum()).isEqualTo(1_000_000);
    }

    @Test
    void bytesKeepTheirOrderAndEveryBufferIsReleasedWhereverTheReaderStops() {
        UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(false);
        DataBufferFactory buffers = new NettyDataBufferFactory(allocator) {
            @Override
            public NettyDataBuffer allocateBuffer(int capacity) {
                return wrap(allocator.heapBuffer(capacity));
            }
        };
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            List<byte[]> rows = Stream.generate(() -> {
                        byte[] row = new byte[random.nextInt(random.nextInt(20) == 0 ? 40_000 : 200)];
                        random.nextBytes(row);
                        return row;
                    })
                    .limit(random.nextInt(1_000))
                    .toList();
            ByteArrayOutputStream sent = new ByteArrayOutputStream();
            rows.forEach(sent::writeBytes);
            boolean whole = random.nextBoolean();
            ByteArrayOutputStream received = new ByteArrayOutputStream();

            batched(
                            Flux.fromIterable(rows)
                                    .map(row ->
                                            buffers.allocateBuffer(row.length).write(row)),
                            buffers)
                    .take(whole ? Long.MAX_VALUE : 1 + random.nextInt(5))
                    .doOnNext(batch -> {
                        byte[] bytes = new byte[batch.readableByteCount()];
                        DataBufferUtils.release(batch.read(bytes));
                        received.writeBytes(bytes);
                    })
                    .blockLast(DEADLINE);

            assertThat(received.toByteArray())
                    .as("seed %d", seed)
                    .isEqualTo(Arrays.copyOf(sent.toByteArray(), whole ? sent.size() : received.size()));
            eventually(() -> assertThat(allocator.metric().usedHeapMemory()).isZero());
        }
    }

    private Flux<DataBuffer> batched(Flux<DataBuffer> rows, DataBufferFactory buffers) {
        return new Flux<>() {
            @Override
            public void subscribe(CoreSubscriber<? super DataBuffer> actual) {
                rows.subscribe(new CoalescingSubscriber(actual, buffers, rig.pool.timer(), Runnable::run));
            }
        };
    }

    @Test
    void subscriberThatThrowsStillGetsAnEnding() {
        DataBufferFactory buffers = DefaultDataBufferFactory.sharedInstance;
        Flux<DataBuffer> rows = batched(Flux.range(0, 10).map(i -> buffers.wrap(LARGE_ROW)), buffers)
                .map(batch -> {
                    throw new LinkageError("fatal");
                });

        assertThat(rows.then().toFuture())
                .failsWithin(Duration.ofSeconds(10))
                .withThrowableThat()
                .withRootCauseInstanceOf(LinkageError.class);
    }
}
