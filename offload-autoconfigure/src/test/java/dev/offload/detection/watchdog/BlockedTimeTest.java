package dev.offload.detection.watchdog;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.detection.findings.Culprits;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each sample stands for 10 ms, and the threshold is 100 ms. */
class BlockedTimeTest implements BlockedTime.Listener {

    private static final long STEP = MILLISECONDS.toNanos(10);

    private final Sample sample = new Sample(
            Cause.IO,
            new Culprits(List.of("com.shop"))
                    .find(new StackTraceElement[] {new StackTraceElement("com.shop.Web", "get", "Web.java", 1)}),
            null);

    private long now;
    private long chargedMillis;
    private int warnings;
    private final BlockedTime time = new BlockedTime(10 * STEP, () -> now, this);

    @Test
    void callsInOneFirstRequestAreNotCharged() {
        callsAt(0, 10, 20, 30, 40);

        assertThat(chargedMillis).isZero();
    }

    @Test
    void callsThatAreHoursApartAreNotCharged() {
        callsAt(0, 3_600_000, 7_200_000, 10_800_000);

        assertThat(chargedMillis).isZero();
    }

    @Test
    void theThirdCallBringsOneWarningAndTheTimeThatWasHeldBack() {
        callsAt(0, 2_000);
        assertThat(chargedMillis).isZero();

        callsAt(4_000, 3_600_000);

        assertThat(chargedMillis).isEqualTo(40);
        assertThat(warnings).isOne();
    }

    @Test
    void oneCallThatLastsAThresholdIsChargedAndLeftForTheStallsWarning() {
        for (int i = 0; i <= 200; i++) {
            now = i * STEP;
            time.sampled(Thread.currentThread(), "loop", sample, i * STEP, STEP);
        }
        time.stalled("loop", sample, Cause.IO, 0, 201 * STEP);

        assertThat(chargedMillis).isEqualTo(2_010);
        assertThat(warnings).isZero();
    }

    @Test
    void aStallThatWasNotSampledIsChargedAtItsEnd() {
        time.stalled("loop", sample, Cause.CPU, 0, 30 * STEP);

        assertThat(chargedMillis).isEqualTo(300);
    }

    @Test
    void aLookAfterAPauseOfTheProcessDoesNotStandForThePause() {
        ProfileSchedule schedule = new ProfileSchedule();
        schedule.looked(0, true, 8 * STEP);

        assertThat(schedule.weight(200 * STEP)).isBetween(STEP / 2, 4 * STEP);
    }

    private void callsAt(long... millis) {
        for (long at : millis) {
            now = MILLISECONDS.toNanos(at);
            time.sampled(Thread.currentThread(), "loop", sample, 0, STEP);
        }
    }

    @Override
    public void charged(String group, Cause cause, String handler, long nanos) {
        chargedMillis += NANOSECONDS.toMillis(nanos);
    }

    @Override
    public void blocksRepeatedly(Thread thread, Sample sample) {
        warnings++;
    }
}
