package dev.offload.detection.watchdog;

import static dev.offload.detection.watchdog.Stalls.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.example.stalls.Stalling;
import dev.offload.detection.findings.Culprits;
import dev.offload.metrics.WatchdogMeters;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** The watchdog alone, on one real loop, with the log's long times cut short. */
@SuppressWarnings("FutureReturnValueIgnored")
class WatchdogIT {

    private static final long PERIOD_MILLIS = 75;

    private final Stalling work = new Stalling();
    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final WatchdogLog log = new WatchdogLog();
    private final Watchdog watchdog = new Watchdog(
            true,
            new Timing(MILLISECONDS.toNanos(100), MILLISECONDS.toNanos(1_500), SECONDS.toNanos(1)),
            new Culprits(List.of("com.example")));

    @SuppressWarnings("deprecation") // Its successor is not in Netty 4.1.
    private final EventLoopGroup loop = new NioEventLoopGroup(1, (Runnable task) -> new Thread(task, "loop-1"));

    private volatile ObservedHeartbeat heartbeat;

    @BeforeEach
    void start() {
        new WatchdogMeters(watchdog).bindTo(registry);
        watchdog.watch(new ObservedLoops());
        loop.execute(() -> {});
        watchdog.start();
        eventually().ignoreExceptions().until(() -> lag().count() > 0);
    }

    @AfterEach
    void stop() {
        work.release.release(100);
        watchdog.stop();
        loop.shutdownGracefully(0, 1, SECONDS).syncUninterruptibly();
        log.close();
    }

    @Test
    void everyStallOfTwiceTheThresholdIsRecordedAtItsTrueLength() throws Exception {
        List<Long> delays = new ArrayList<>();
        // The offset moves the start of the stall across the time between two heartbeats.
        for (long offset = 0; offset < PERIOD_MILLIS; offset += 13) {
            long beats = lag().count();
            eventually().pollInterval(1, MILLISECONDS).until(() -> lag().count() > beats);
            long count = stallCount();
            double recordedBefore = stallMillis();

            Hold hold = loop.schedule(this::holdForTwoThresholds, offset, MILLISECONDS)
                    .get();

            eventually().until(() -> hold.heartbeat().answeredAt != 0 && stallCount() > count);
            long delay = NANOSECONDS.toMillis(hold.heartbeat().sentAt - hold.start());
            long truth = NANOSECONDS.toMillis(hold.heartbeat().answeredAt - hold.start());
            // A busy machine can move the heartbeat out of the period after the start. That much is not the estimate's.
            long outOfPeriod = Math.max(0, Math.max(-delay, delay - PERIOD_MILLIS));
            assertThat(stallMillis() - recordedBefore)
                    .as("a stall whose heartbeat was sent after %d ms", delay)
                    .isCloseTo((double) truth, within(PERIOD_MILLIS / 2.0 + outOfPeriod + 5));
            delays.add(delay);
        }
        Collections.sort(delays);
        assertThat(delays.get(delays.size() / 2)).as("the median of %s", delays).isLessThan(PERIOD_MILLIS);
        Stalls.ended(watchdog, "Stalling#sleep", "wait");
    }

    @Test
    void manyShortCallsInOneQueueRaiseTheLagAndAreNamed() {
        for (int i = 0; i < 40; i++) {
            loop.submit(() -> work.sleep(20));
        }

        Stalls.ended(watchdog, "Stalling#sleep", "wait");
        assertThat(lag().max(MILLISECONDS)).isGreaterThan(500);
        log.await("(wait) in Stalling#sleep");
    }

    @Test
    void aCulpritThatWasWarnedOfIsMeteredThoughWarmUpFollows() {
        loop.submit(() -> {
            work.await();
            return work.initialiseAnother();
        });

        log.await("(wait) in Stalling#await");
        work.release.release();

        Stalls.ended(watchdog, "Stalling#await", "wait");
    }

    @Test
    void repeatsAreCountedWithoutTheirStacks() throws Exception {
        for (int i = 1; i <= 5; i++) {
            stallOnce(i);
        }

        Pattern summary = Pattern.compile("^WARN Stalling#await \\(wait\\) stalled an event loop (\\d+) more");
        eventually()
                .untilAsserted(() -> assertThat(log.containing("more time").stream()
                                .flatMap(line -> summary.matcher(line).results())
                                .mapToInt(match -> Integer.parseInt(match.group(1)))
                                .sum())
                        .isEqualTo(4));
        assertThat(log.containing("\tat ")).hasSize(1);
    }

    @Test
    void aStallThatDoesNotEndShowsInTheGaugeAndTheLogEvenAsARepeat() throws Exception {
        stallOnce(1);

        loop.execute(work::await);

        assertThat(log.await("It has not recovered.")).contains("loop-1", "Stalling#await");
        assertThat(ageMillis()).isGreaterThanOrEqualTo(1_500);
        assertThat(watchdog.report().inProgress().get(0).location()).startsWith("Stalling.java:");
        work.release.release();
        eventually().until(() -> ageMillis() == 0);
    }

    @Test
    void anIdleLoopIsLeftAsleepAndIsStillCaughtWhenItBlocks() throws Exception {
        AtomicLong beats = new AtomicLong(-1);
        eventually().pollInterval(600, MILLISECONDS).until(() -> beats.getAndSet(lag().count()) == beats.get());

        run(() -> work.sleep(400));

        Stalls.ended(watchdog, "Stalling#sleep", "wait");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aRegistryThatThrowsStopsNeitherTheWatchdogNorAnotherRegistry(CapturedOutput output) throws Exception {
        MeterRegistry broken = new SimpleMeterRegistry();
        MeterRegistry later = new SimpleMeterRegistry();
        WatchdogMeters meters = new WatchdogMeters(watchdog);
        broken.config().meterFilter(new MeterFilter() {
            @Override
            public Meter.Id map(Meter.Id id) {
                throw new IllegalStateException("broken");
            }
        });
        List.of(broken, later, later).forEach(meters::bindTo);

        stallOnce(1);
        stallOnce(2);

        eventually()
                .until(() -> later.get("offload.eventloop.stalls")
                                .tag("culprit", "Stalling#await")
                                .timer()
                                .count()
                        == 2);
        assertThat(output).contains("IllegalStateException: broken");
    }

    @Test
    void anAppenderThatHangsAndThenThrowsStopsNeitherTheWatchdogNorTheLog() throws Exception {
        Semaphore appender = new Semaphore(0);
        log.afterEach = () -> {
            appender.acquireUninterruptibly();
            throw new AssertionError("broken");
        };

        stallOnce(1);
        stallOnce(2);
        appender.release(100);

        log.await("1 more time");
    }

    @Test
    void heartbeatsDoNotKeepALoopFromShuttingDown() {
        assertThat(loop.shutdownGracefully(300, 60_000, MILLISECONDS).awaitUninterruptibly(30, SECONDS))
                .isTrue();

        eventually()
                .until(() -> watchdog.report().groups().stream()
                        .noneMatch(group -> group.name().equals("loop")));
        assertThat(log.containing("WARN")).isEmpty();
    }

    @Test
    void theReportPutsTheCulpritThatTookLongestFirst() throws Exception {
        stallOnce(1);
        long first = Stalls.ended(watchdog, "Stalling#await", "wait").totalMillis();

        run(() -> work.sleep(first + 500));

        Stalls.ended(watchdog, "Stalling#sleep", "wait");
        assertThat(watchdog.report().stalls())
                .extracting(WatchdogReport.Stalls::culprit)
                .containsSubsequence("Stalling#sleep", "Stalling#await");
    }

    /** Goes on for longer only if the heartbeat came late, until it has waited as long as a punctual one would. */
    private Hold holdForTwoThresholds() {
        long start = System.nanoTime();
        work.sleep(200);
        while (heartbeat.answeredAt != 0
                || NANOSECONDS.toMillis(System.nanoTime() - heartbeat.sentAt) < 200 - PERIOD_MILLIS) {
            work.sleep(1);
        }
        return new Hold(start, heartbeat);
    }

    private void stallOnce(int expectedCount) throws Exception {
        var task = loop.submit(work::await);
        Stalls.inProgress(watchdog, "Stalling#await", "wait");
        work.release.release();
        task.get();
        eventually()
                .until(() -> Stalls.ended(watchdog, "Stalling#await", "wait").count() == expectedCount);
    }

    private long run(Callable<Long> task) throws Exception {
        return loop.submit(task).get();
    }

    private Timer lag() {
        return registry.get("offload.eventloop.lag").tag("group", "loop").timer();
    }

    private double ageMillis() {
        return registry.get("offload.eventloop.stall.age")
                .tag("group", "loop")
                .timeGauge()
                .value(MILLISECONDS);
    }

    private List<Timer> stalls() {
        return List.copyOf(
                registry.find("offload.eventloop.stalls").tag("group", "loop").timers());
    }

    private long stallCount() {
        return stalls().stream().mapToLong(Timer::count).sum();
    }

    private double stallMillis() {
        return stalls().stream()
                .mapToDouble(timer -> timer.totalTime(MILLISECONDS))
                .sum();
    }

    private record Hold(long start, ObservedHeartbeat heartbeat) {}

    private static final class ObservedHeartbeat {
        final long sentAt = System.nanoTime();
        volatile long answeredAt;
    }

    /** The real loop, with the test's own record of when each heartbeat was sent and run. */
    private final class ObservedLoops implements LoopGroup {
        private final LoopGroup real = new NettyLoops(loop);

        @Override
        public Loop loopOf(Thread thread) {
            Loop found = real.loopOf(thread);
            return found == null
                    ? null
                    : new Loop() {
                        @Override
                        public void execute(Runnable task) {
                            ObservedHeartbeat observed = new ObservedHeartbeat();
                            heartbeat = observed;
                            found.execute(() -> {
                                observed.answeredAt = System.nanoTime();
                                task.run();
                            });
                        }

                        @Override
                        public boolean isOpen() {
                            return found.isOpen();
                        }
                    };
        }

        @Override
        public boolean isClosed() {
            return real.isClosed();
        }
    }
}
