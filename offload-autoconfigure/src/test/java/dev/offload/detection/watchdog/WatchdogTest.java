package dev.offload.detection.watchdog;

import static dev.offload.detection.watchdog.Stalls.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The watchdog alone, on one real loop, with the log's long times cut short. */
@SuppressWarnings("FutureReturnValueIgnored")
class WatchdogTest {

    private final Stalling work = new Stalling();
    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final WatchdogLog log = new WatchdogLog();
    private final Watchdog watchdog = new Watchdog(
            true,
            new Timing(MILLISECONDS.toNanos(100), MILLISECONDS.toNanos(1_500), SECONDS.toNanos(1)),
            new Culprits(List.of("com.example")));

    @SuppressWarnings("deprecation") // Its successor is not in Netty 4.1.
    private final EventLoopGroup loop = new NioEventLoopGroup(1, (Runnable task) -> new Thread(task, "loop-1"));

    @BeforeEach
    void start() {
        new WatchdogMeters(watchdog).bindTo(registry);
        watchdog.watch(new NettyLoops(loop));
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
        // The offset moves the start of the stall across the time between two heartbeats.
        for (long offset = 0; offset < 75; offset += 13) {
            // A busy machine makes some stalls longer than the sleep in them, so one good round in five will do.
            List<Double> errors = new ArrayList<>();
            while (errors.size() < 5 && errors.stream().noneMatch(error -> error <= 50)) {
                errors.add(errorOfOneStall(offset));
            }
            assertThat(errors).anyMatch(error -> error <= 50);
        }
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
    void aRegistryThatThrowsStopsNeitherTheWatchdogNorAnotherRegistry() throws Exception {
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
        log.await("carries on");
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

    private double errorOfOneStall(long offset) throws Exception {
        long beats = lag().count();
        eventually().pollInterval(1, MILLISECONDS).until(() -> lag().count() > beats);
        long count = stallCount();
        double time = stallMillis();

        long truth = loop.schedule(() -> work.sleep(200), offset, MILLISECONDS).get();

        eventually().until(() -> stallCount() > count);
        return Math.abs(stallMillis() - time - truth);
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
}
