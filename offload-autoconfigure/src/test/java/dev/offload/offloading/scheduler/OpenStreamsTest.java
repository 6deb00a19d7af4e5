package dev.offload.offloading.scheduler;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.support.FakeRequest;
import dev.offload.support.Rig;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

class OpenStreamsTest {
    @Test
    void openStreamHoldsItsPermitAndAFluxDoesNot() {
        try (Rig rig = new Rig(1, 10)) {
            Disposable flux = unread(rig.withinMany(Flux.range(0, 1_000))).subscribe();
            Disposable stream =
                    unread(rig.offload.stream(() -> Stream.generate(() -> 1))).subscribe();
            eventually(() -> assertThat(rig.operations).hasSize(2));

            CompletableFuture<String> next = rig.offload.call(() -> "next").toFuture();
            assertThat(rig.pool.queued()).isOne();
            assertThat(rig.pool.active()).isOne();

            stream.dispose();
            assertThat(next).succeedsWithin(DEADLINE);
            flux.dispose();
            rig.awaitIdle();
        }
    }

    private static <T> Flux<T> unread(Flux<T> rows) {
        return rows.concatMap(row -> Mono.never());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void streamsAndTheCallsForTheirRowsNeverNeedMoreThanOneSpareConnection(boolean afterABoundary) {
        try (Rig rig = new Rig(9, 100)) {
            Semaphore connections = new Semaphore(10);
            Mono<Integer> lookUp = rig.offload.call(() -> {
                connections.acquire();
                connections.release();
                return 1;
            });
            Flux<Integer> rows = rig.offload.stream(() -> {
                        connections.acquire();
                        return IntStream.range(0, 20).boxed().onClose(connections::release);
                    })
                    .concatMap(row ->
                            afterABoundary ? Mono.delay(Duration.ofNanos(1)).then(lookUp) : lookUp);

            assertThat(Flux.range(0, 25)
                            .flatMap(i -> rows.contextWrite(new FakeRequest("r" + i).context()))
                            .count()
                            .block(DEADLINE))
                    .isEqualTo(500);
            rig.awaitIdle();
            assertThat(connections.availablePermits()).isEqualTo(10);
        }
    }

    @Test
    void requestMayReadMoreStreamsSideBySideThanThereArePermits() {
        try (Rig rig = new Rig(1, 10)) {
            Flux<Integer> rows =
                    rig.offload.stream(() -> IntStream.range(0, 1_000).boxed());

            assertThat(Flux.zip(rows, rows, rows)
                            .count()
                            .contextWrite(new FakeRequest("r").context())
                            .block(Duration.ofSeconds(10)))
                    .isEqualTo(1_000);
            rig.awaitIdle();
        }
    }

    @Test
    void clientThatReadsNothingIsCutOffOnlyWhileOthersWait() {
        try (Rig rig = new Rig(new PoolSettings("test", 1, 10, 10, null, false, Duration.ofMillis(1), false, false))) {
            CompletableFuture<Void> reader = unread(rig.offload.stream(() -> Stream.generate(() -> 1)))
                    .contextWrite(new FakeRequest("r").context())
                    .then()
                    .toFuture();
            StepVerifier.create(Mono.fromFuture(reader, true))
                    .expectTimeout(Duration.ofMillis(700))
                    .verify(DEADLINE);

            assertThat(rig.offload.call(() -> "next").block(DEADLINE)).isEqualTo("next");
            assertThat(reader)
                    .failsWithin(DEADLINE)
                    .withThrowableThat()
                    .withMessageContaining("offload.schedulers.test.reader-timeout");
        }
    }
}
