package dev.offload.benchmarks.races;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** The pool stops as the caller of a started call gives up. */
@JCStressTest
@Outcome(id = "counted-running ran", expect = Expect.ACCEPTABLE, desc = "The cancellation came first")
@Outcome(id = "counted-rejection ran rejection", expect = Expect.ACCEPTABLE, desc = "The stop came first")
@Outcome(expect = Expect.FORBIDDEN, desc = "Lost, repeated or miscounted")
@State
public class StopOrCancel {

    private final Race race = new Race();

    @Actor
    public void cancel() {
        race.startedCall();
        race.meet();
        Race.withinAMove();
        race.cancel();
    }

    @Actor
    public void stop() {
        race.meet();
        Race.withinAMove();
        race.pool.stop();
    }

    @Arbiter
    public void outcome(L_Result result) {
        result.r1 = race.outcome();
    }
}
