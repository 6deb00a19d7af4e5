package dev.offload.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

class DirectOffloadTest {

    private final Offload offload = new DirectOffload();
    private final AtomicInteger closed = new AtomicInteger();

    @Test
    void everyKindOfWorkRunsOnTheCallersThreadBeforeTheCallerGoesOn() {
        List<Thread> threads = new ArrayList<>();
        Runnable work = () -> threads.add(Thread.currentThread());

        offload.call(Thread::currentThread).subscribe(threads::add);
        offload.on("any-name").run(work).subscribe();
        offload.stream(() -> Stream.generate(Thread::currentThread).limit(1)).subscribe(threads::add);
        offload.executor().execute(work);
        offload.scheduler().schedule(work);

        assertThat(threads).hasSize(5).containsOnly(Thread.currentThread());
    }

    @Test
    void workRunsOnceForEachSubscriptionAndNotBefore() {
        AtomicInteger runs = new AtomicInteger();
        Mono<Integer> call = offload.call(runs::incrementAndGet);
        Flux<Integer> stream = offload.stream(() -> Stream.of(runs.incrementAndGet()));
        assertThat(runs).hasValue(0);

        StepVerifier.create(Flux.concat(call, call, stream, stream))
                .expectNext(1, 2, 3, 4)
                .verifyComplete();
    }

    @Test
    void nullResultCompletesEmpty() {
        StepVerifier.create(offload.call(() -> null)).verifyComplete();
    }

    @Test
    void checkedExceptionIsSignalledAsItIs() {
        StepVerifier.create(offload.call(DirectOffloadTest::fail)).verifyError(IOException.class);
        StepVerifier.create(offload.stream(DirectOffloadTest::fail)).verifyError(IOException.class);
    }

    @Test
    void nullStreamIsAnError() {
        StepVerifier.create(offload.stream(() -> null))
                .verifyErrorMessage("Offload.stream got null instead of a Stream");
    }

    @Test
    void streamIsClosedOnCompletionErrorAndCancellation() {
        StepVerifier.create(rows(Stream.of(1))).expectNext(1).verifyComplete();
        assertThat(closed).hasValue(1);

        StepVerifier.create(rows(Stream.of(0).map(zero -> 1 / zero))).verifyError(ArithmeticException.class);
        assertThat(closed).hasValue(2);

        StepVerifier.create(rows(Stream.generate(() -> 1)), 1)
                .expectNext(1)
                .thenCancel()
                .verify();
        assertThat(closed).hasValue(3);
    }

    private Flux<Integer> rows(Stream<Integer> rows) {
        return offload.stream(() -> rows.onClose(closed::incrementAndGet));
    }

    private static Stream<String> fail() throws IOException {
        throw new IOException();
    }
}
