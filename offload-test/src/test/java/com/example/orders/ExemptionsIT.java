package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.support.App;
import dev.offload.test.AllowBlocking;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.test.context.TestPropertySource;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The blocking that fails no test. */
class ExemptionsIT {

    @Test
    void annotationOnAMethodExemptsOnlyThatTest() {
        Outcomes outcomes = Outcomes.of(MethodExamples.class);

        outcomes.assertPassed("exempt", "clean");
        outcomes.assertBlockedBy("notExempt", "OrderController#place.\n");
    }

    @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    static class MethodExamples extends ServerExamples {

        @Test
        @Order(1)
        @AllowBlocking
        void exempt() {
            get("/place");
        }

        @Test
        @Order(2)
        void clean() {
            get("/offloaded");
        }

        @Test
        @Order(3)
        void notExempt() {
            get("/place");
        }
    }

    @Test
    void annotationOnAClassCoversItsSubclassesAndNestedClasses() {
        Outcomes.of(ClassExamples.class).assertPassed("own", "nested");
    }

    @AllowBlocking
    abstract static class ExemptExamples extends ServerExamples {}

    static class ClassExamples extends ExemptExamples {

        @Test
        void own() {
            get("/place");
        }

        @Nested
        class Inner {

            @Test
            void nested() {
                get("/place");
            }
        }
    }

    @Test
    void handlerThatIsAllowedByItsPrintedNameLeavesOtherCallersOfItsHelperChecked() {
        Outcomes outcomes = Outcomes.of(AllowListExamples.class);

        outcomes.assertPassed("place", "transactional");
        outcomes.assertBlockedBy("cancel", "OrderController#cancel.\n");
    }

    @TestPropertySource(properties = "offload.blockhound.allow=OrderController#place,OrderController#transactional")
    static class AllowListExamples extends ServerExamples {

        @Test
        void transactional() {
            get("/transactional");
        }

        @Test
        void place() {
            get("/place");
        }

        @Test
        void cancel() {
            get("/cancel");
        }
    }

    @Test
    void backgroundJobThatACachedContextAllowsFailsNoTestOfAnother() {
        Outcomes.of(JobOwnerExamples.class).assertPassed("job");
        Outcomes.of(BystanderExamples.class).assertPassed("job");
    }

    static class BystanderExamples extends ServerExamples {

        @Test
        void job() {
            Mono.fromRunnable(BystanderExamples::poll)
                    .subscribeOn(Schedulers.parallel())
                    .block();
        }

        static void poll() {
            Stock.reserve();
        }
    }

    @TestPropertySource(properties = "offload.blockhound.allow=com.example.orders.ExemptionsIT$BystanderExamples#poll")
    static class JobOwnerExamples extends BystanderExamples {}

    @Test
    void callThatBeganInAnEarlierTestDoesNotFailTheTestInWhichItEnds() {
        Outcomes.of(LeftoverExamples.class).assertPassed("begin", "end");
    }

    @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    static class LeftoverExamples extends ServerExamples {

        private static final Semaphore PERMIT = new Semaphore(0);
        private static CompletableFuture<Void> call;

        @Test
        @Order(1)
        @AllowBlocking
        void begin() {
            call = Mono.<Void>fromRunnable(() -> PERMIT.acquireUninterruptibly())
                    .subscribeOn(Schedulers.parallel())
                    .toFuture();
            await().atMost(App.DEADLINE).during(Duration.ofMillis(200)).until(PERMIT::hasQueuedThreads);
        }

        @Test
        @Order(2)
        void end() {
            PERMIT.release();
            call.join();
        }
    }

    /** A busy machine can make any wait a long one, so each is measured. */
    @Test
    void lockWaitUnderTenMillisecondsPasses() {
        Outcomes outcomes = Outcomes.of(LockExamples.class);

        assertThat(LockExamples.BRIEF).isNotEmpty().allSatisfy(outcomes::assertPassed);
    }

    static class LockExamples extends ServerExamples {

        static final List<String> BRIEF = new ArrayList<>();

        @RepeatedTest(value = 20, name = "{currentRepetition}")
        void contend(RepetitionInfo repetition) {
            ReentrantLock lock = new ReentrantLock();
            CompletableFuture<Duration> wait;
            lock.lock();
            try {
                wait = Mono.fromCallable(() -> timeToAcquire(lock))
                        .subscribeOn(Schedulers.parallel())
                        .toFuture();
                await().atMost(App.DEADLINE)
                        .pollInSameThread()
                        .pollInterval(Duration.ofMillis(1))
                        .until(lock::hasQueuedThreads);
            } finally {
                lock.unlock();
            }
            if (wait.join().toMillis() < 9) {
                BRIEF.add(String.valueOf(repetition.getCurrentRepetition()));
            }
        }

        private static Duration timeToAcquire(ReentrantLock lock) {
            long start = System.nanoTime();
            lock.lock();
            try {
                return Duration.ofNanos(System.nanoTime() - start);
            } finally {
                lock.unlock();
            }
        }
    }
}
