package dev.offload.offloading.call;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.offload.Offload;
import dev.offload.support.Rig;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;
import reactor.test.subscriber.TestSubscriber;

class OffloadTest {

    private final Rig rig = new Rig(2, 100);
    private final Offload offload = rig.offload;

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void callRunsOnceForEachSubscriptionAndNotBefore() {
        AtomicInteger runs = new AtomicInteger();
        Mono<Integer> call = offload.call(runs::incrementAndGet);

        assertThat(Flux.concat(call, call).collectList().block(DEADLINE)).containsExactly(1, 2);
        assertThat(rig.cancellations).isEmpty();
    }

    @Test
    void errorThrownByTheSubscribersOperatorEndsTheCall() {
        StepVerifier.create(offload.call(() -> 1).map(i -> {
                    throw new NoClassDefFoundError();
                }))
                .expectError(NoClassDefFoundError.class)
                .verify(DEADLINE);

        assertThat(rig.pool.drain()).succeedsWithin(DEADLINE);
    }

    @Test
    void slowSourceIsNotAskedForMoreFromASecondThread() {
        AtomicInteger reads = new AtomicInteger();
        Flux<String> source = Flux.create(sink -> sink.onRequest(n -> {
            reads.incrementAndGet();
            sink.next(rig.gate.pass());
        }));

        StepVerifier.create(rig.withinMany(source), 1)
                .then(() -> rig.gate.awaitArrivals(1))
                .thenRequest(1)
                .expectNoEvent(Duration.ofMillis(100))
                .then(() -> assertThat(reads).hasValue(1))
                .then(rig.gate::open)
                .expectNextCount(2)
                .thenCancel()
                .verify(DEADLINE);
    }

    @Test
    void nullIsEmptyAndACheckedExceptionIsItself() {
        StepVerifier.create(offload.call(() -> null)).expectComplete().verify(DEADLINE);
        StepVerifier.create(offload.call(() -> {
                    throw new IOException();
                }))
                .expectError(IOException.class)
                .verify(DEADLINE);
    }

    @Test
    void schedulerNamesAreRelaxedAndAnUnknownOneListsTheKnown() {
        assertThat(offload.on("OTH-er")).isSameAs(offload.on("other"));
        assertThatThrownBy(() -> offload.on("jbdc"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("'jbdc'", "test, other", "offload.schedulers.jbdc.max-concurrency");
    }

    @Test
    void streamIsPulledOnDemandAndClosedOnTheSchedulerWhenCancelled() {
        AtomicInteger pulled = new AtomicInteger();
        CompletableFuture<String> closedOn = new CompletableFuture<>();

        StepVerifier.create(
                        offload.stream(() -> Stream.generate(pulled::incrementAndGet)
                                .onClose(() ->
                                        closedOn.complete(Thread.currentThread().getName()))),
                        2)
                .expectNext(1, 2)
                .then(() -> eventually(() -> assertThat(rig.operations).hasSize(1)))
                .thenCancel()
                .verify(DEADLINE);

        assertThat(closedOn).succeedsWithin(DEADLINE).asString().startsWith("offload-test-");
        assertThat(pulled).hasValue(2);
    }

    @Test
    void streamIsNotClosedUnderARead() {
        CompletableFuture<Void> closed = new CompletableFuture<>();
        Disposable reader = offload.stream(() -> Stream.generate(rig.gate::pass).onClose(() -> closed.complete(null)))
                .subscribe();
        rig.gate.awaitArrivals(1);

        reader.dispose();

        assertThat(closed).failsWithin(Duration.ofMillis(100));
        rig.gate.open();
        assertThat(closed).succeedsWithin(DEADLINE);
    }

    @Test
    void streamIsClosedAfterItsEndAnErrorOrANull() {
        AtomicInteger closed = new AtomicInteger();
        Function<Stream<Integer>, Flux<Integer>> rows =
                stream -> offload.stream(() -> stream.onClose(closed::incrementAndGet));

        StepVerifier.create(rows.apply(Stream.of(1)))
                .expectNext(1)
                .expectComplete()
                .verify(DEADLINE);
        StepVerifier.create(rows.apply(Stream.of(0).map(i -> 1 / i)))
                .expectError(ArithmeticException.class)
                .verify(DEADLINE);
        StepVerifier.create(rows.apply(Stream.of(1, null)))
                .expectNext(1)
                .expectErrorMessage("A Flux cannot carry the null in this Stream")
                .verify(DEADLINE);

        eventually(() -> assertThat(closed).hasValue(3));
    }

    @Test
    void workIsNamedAfterTheMethodThatDeclaresIt() {
        Callable<String> anonymous = new Callable<>() {
            @Override
            public String call() {
                return "";
            }
        };

        Mono.defer(() -> offload.call(() -> "")).block(DEADLINE);
        offload.call(anonymous).block(DEADLINE);
        CompletableFuture.supplyAsync(() -> "", offload.executor())
                .thenApplyAsync(String::trim, offload.executor())
                .join();

        eventually(() -> assertThat(rig.operations)
                .hasSize(4)
                .containsOnly("OffloadTest#workIsNamedAfterTheMethodThatDeclaresIt"));
    }

    @Test
    void callsThatRaceWithTheirCancellationEndInExactlyOneWay() {
        int calls = 50_000;
        AtomicInteger ran = new AtomicInteger();
        AtomicInteger delivered = new AtomicInteger();
        AtomicInteger discarded = new AtomicInteger();
        Random random = new Random(1);

        for (int i = 0; i < calls; i++) {
            Disposable caller = offload.call(ran::incrementAndGet)
                    .doOnNext(value -> delivered.incrementAndGet())
                    .doOnDiscard(Integer.class, value -> discarded.incrementAndGet())
                    .subscribe();
            for (int spins = random.nextInt(400); spins > 0; spins--) {
                Thread.onSpinWait();
            }
            caller.dispose();
        }

        assertThat(rig.pool.drain()).succeedsWithin(DEADLINE);
        assertThat(delivered.get() + discarded.get()).isEqualTo(ran.get());
        assertThat(delivered.get() + rig.cancellations.size()).isEqualTo(calls);
    }

    @Test
    void interruptOnCancelReachesTheThreadInTheSourceAfterDemandCameFromAnother() {
        try (Rig rig = new Rig(2, 10, null, true)) {
            Semaphore demand = new Semaphore(0);
            Flux<Integer> source = Flux.create(sink -> {
                sink.onRequest(amount -> demand.release());
                sink.next(1);
                demand.acquireUninterruptibly(2);
                assertThatThrownBy(rig.gate::pass).hasCauseInstanceOf(InterruptedException.class);
                demand.release(100);
            });

            TestSubscriber<Integer> subscriber =
                    TestSubscriber.builder().initialRequest(1).build();
            rig.withinMany(source).subscribe(subscriber);
            eventually(() -> assertThat(subscriber.getReceivedOnNext()).hasSize(1));
            subscriber.request(1);
            rig.gate.awaitArrivals(1);
            eventually(() -> assertThat(rig.pool.active()).isOne());

            subscriber.cancel();

            await().atMost(Duration.ofSeconds(10)).until(() -> demand.availablePermits() == 100);
        }
    }
}
