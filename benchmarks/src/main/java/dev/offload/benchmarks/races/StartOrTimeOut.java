package dev.offload.benchmarks.races;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A thread comes free as a call's time in the queue runs out. */
@JCStressTest
@Outcome(id = "ran value", expect = Expect.ACCEPTABLE, desc = "The result came first")
@Outcome(id = "counted-rejection rejection", expect = Expect.ACCEPTABLE, desc = "Refused before it started")
@Outcome(expect = Expect.FORBIDDEN, desc = "Lost, repeated or miscounted")
@State
public class StartOrTimeOut {

    private final Race race = Race.withTimeOut();

    @Actor
    public void call() {
        race.queuedCall();
        race.meet();
    }

    @Actor
    public void release() {
        race.meet();
        Race.aroundTheTimeOut();
        race.release();
    }

    @Arbiter
    public void outcome(L_Result result) {
        result.r1 = race.outcome();
    }
}
