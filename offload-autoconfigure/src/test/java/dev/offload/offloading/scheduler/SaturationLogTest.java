package dev.offload.offloading.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.offloading.scheduler.Task.Kind;
import dev.offload.support.Rig;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class SaturationLogTest {
    @Test
    void taskThatRunsVeryLongIsNamedOnce(CapturedOutput output) {
        Pool pool = new Pool(Rig.settings("long", 5, 0, null, false));
        Probe task = new Probe(pool, Kind.CALL, null);
        pool.submit(task);
        task.gate.awaitArrivals(1);
        SaturationLog log = new SaturationLog();

        for (int seconds : List.of(59, 61, 62)) {
            long now = task.startedAt + TimeUnit.SECONDS.toNanos(seconds);
            log.check(new PoolSnapshot(pool.settings(), List.of(task), List.of(), 0, 1, now));
        }

        task.gate.open();
        pool.stop();
        assertThat(output.getAll())
                .containsOnlyOnce("has been running")
                .contains("a task for 61 s. probe holds 1 of its 5 permits, mostly in Gate#pass");
    }
}
