package dev.offload.offloading.scheduler;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static dev.offload.support.Rig.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.OffloadRejectedException;
import dev.offload.OffloadRejectedException.Reason;
import dev.offload.support.FakeRequest;
import dev.offload.support.Rig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

class FairShareTest {
    private static PoolSettings defaults(int waitingRequests, Duration wait) {
        return new PoolSettings("test", 1, 10_000, waitingRequests, wait, true, Duration.ofMinutes(1), false, false);
    }

    private static List<CompletableFuture<String>> hang(Rig rig, int calls) {
        return IntStream.range(0, calls)
                .mapToObj(i -> rig.offload.call(rig.gate::pass).toFuture())
                .toList();
    }

    @Test
    void hungOperationLeavesPermitsAndQueueForAnother() {
        try (Rig rig = new Rig(200, 10_000)) {
            List<CompletableFuture<String>> hung = hang(rig, 12_000);
            rig.gate.awaitArrivals(180);

            assertThat(rig.pool.active()).isEqualTo(180);
            assertThat(rig.pool.queued()).isEqualTo(9_000);
            assertRejected(hung.get(9_180), Reason.QUEUE_FULL);
            assertThat(Flux.range(0, 2_000)
                            .flatMap(i -> rig.offload.call(() -> i), 500)
                            .count()
                            .block(DEADLINE))
                    .isEqualTo(2_000);

            rig.gate.open();
            assertThat(hung.subList(0, 9_180))
                    .allSatisfy(call -> assertThat(call).succeedsWithin(DEADLINE));
        }
    }

    @ParameterizedTest
    @CsvSource({"32,1000,32,1000", "33,1001,30,901"})
    void onlyLimitsAboveThoseOfAConnectionPoolKeepAReserve(int threads, int queue, int active, int queued) {
        try (Rig rig = new Rig(threads, queue)) {
            hang(rig, 1_100);

            assertThat(rig.pool.active()).isEqualTo(active);
            assertThat(rig.pool.queued()).isEqualTo(queued);
        }
    }

    @Test
    void operationsAreServedInOrderOfArrival() {
        try (Rig rig = new Rig(1, 10)) {
            rig.occupy(1);
            List<Integer> order = new CopyOnWriteArrayList<>();
            for (int i = 0; i < 6; i += 2) {
                int n = i;
                rig.offload.run(() -> order.add(n)).subscribe();
                rig.offload.run(() -> order.add(n + 1)).subscribe();
            }
            rig.gate.open();

            eventually(() -> assertThat(order).containsExactly(0, 1, 2, 3, 4, 5));
        }
    }

    @Test
    void byDefaultOnlyTheFirstCallOfARequestThatIsStillOpenTimesOut() {
        try (Rig rig = new Rig(defaults(100, Duration.ofMillis(50)))) {
            rig.occupy(1);
            Mono<String> call = rig.offload.call(() -> "served");
            FakeRequest answered = new FakeRequest("answered");
            answered.finished = true;
            Context open = new FakeRequest("open").context();
            CompletableFuture<String> batch = call.toFuture();
            CompletableFuture<String> detached =
                    call.contextWrite(answered.context()).toFuture();
            CompletableFuture<String> first = call.contextWrite(open).toFuture();
            CompletableFuture<String> second = call.contextWrite(open).toFuture();

            assertRejected(first, Reason.WAIT_EXCEEDED);
            assertRejected(call.contextWrite(new FakeRequest("later").context()).toFuture(), Reason.WAIT_EXCEEDED);
            rig.gate.open();

            assertThat(List.of(batch, detached, second))
                    .allSatisfy(kept -> assertThat(kept).succeedsWithin(DEADLINE));
        }
    }

    @Test
    void waitingRequestsHaveALimitOfTheirOwnThatCountsEachOnce() {
        try (Rig rig = new Rig(defaults(100, null))) {
            rig.occupy(1);
            Mono<String> call = rig.offload.call(() -> "served");
            Context last = Context.empty();
            for (int i = 0; i < 90; i++) {
                last = new FakeRequest("r" + i).context();
                assertThat(call.contextWrite(last).toFuture()).isNotDone();
            }

            assertRejected(call.contextWrite(new FakeRequest("more").context()).toFuture(), Reason.QUEUE_FULL);
            assertThat(call.contextWrite(last).toFuture()).isNotDone();
            assertThat(call.toFuture()).isNotDone();
            assertThat(rig.offload
                            .call(() -> "other")
                            .contextWrite(new FakeRequest("other").context())
                            .toFuture())
                    .isNotDone();
        }
    }

    @Test
    void slowFallbackForOneRejectionDoesNotDelayTheNext() {
        try (Rig rig = new Rig(1, 10, Duration.ofMillis(5), false)) {
            rig.occupy(1);
            rig.offload
                    .call(() -> "")
                    .onErrorResume(error -> Mono.fromCallable(rig.gate::pass))
                    .subscribe();
            rig.gate.awaitArrivals(1);

            assertThat(rig.offload.call(() -> "").toFuture())
                    .failsWithin(Duration.ofSeconds(10))
                    .withThrowableThat()
                    .withCauseInstanceOf(OffloadRejectedException.class);
        }
    }
}
