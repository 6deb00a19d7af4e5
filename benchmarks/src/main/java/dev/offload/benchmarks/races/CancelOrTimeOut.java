package dev.offload.benchmarks.races;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A caller gives up as its time in the queue runs out. */
@JCStressTest
@Outcome(id = "counted-queued", expect = Expect.ACCEPTABLE, desc = "Cancelled before it started")
@Outcome(id = "counted-rejection rejection", expect = Expect.ACCEPTABLE, desc = "Refused before it started")
@Outcome(expect = Expect.FORBIDDEN, desc = "Lost, repeated or miscounted")
@State
public class CancelOrTimeOut {

    private final Race race = Race.withTimeOut();

    @Actor
    public void call() {
        race.queuedCall();
        race.meet();
    }

    @Actor
    public void cancel() {
        race.meet();
        Race.aroundTheTimeOut();
        race.cancel();
    }

    @Arbiter
    public void outcome(L_Result result) {
        result.r1 = race.outcome();
    }
}
