package dev.offload.offloading.webflux;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.support.Rig;
import dev.offload.support.Tck;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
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
import reactor.core.publisher.Flux;

class BatchesTest {

    private final Rig rig = new Rig(1, 1);

    @AfterEach
    void stop() {
        rig.close();
    }

    @TestFactory
    Stream<DynamicTest> followsReactiveStreams() {
        DataBufferFactory buffers = DefaultDataBufferFactory.sharedInstance;
        byte[] tooLargeToJoin = new byte[10_000];
        return Tck.verify(
                1_000_000,
                count -> batched(Flux.range(0, (int) count).map(i -> buffers.wrap(tooLargeToJoin)), buffers),
                batched(Flux.error(new IOException()), buffers));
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
        return Batches.of(rows, buffers, rig.pool.timer());
    }
}
