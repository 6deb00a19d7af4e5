package dev.offload.benchmarks.races;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** The pool stops while a call is submitted, started and run. */
@JCStressTest
@Outcome(id = "counted-rejection rejection", expect = Expect.ACCEPTABLE, desc = "Refused before it started")
@Outcome(id = "counted-rejection discarded ran rejection", expect = Expect.ACCEPTABLE, desc = "Stopped while it ran")
@Outcome(id = "ran value", expect = Expect.ACCEPTABLE, desc = "The result came first")
@Outcome(expect = Expect.FORBIDDEN, desc = "Lost, repeated or miscounted")
@State
public class StopOrStart {

    private final Race race = new Race();

    @Actor
    public void call() {
        race.meet();
        race.call();
    }

    @Actor
    public void stop() {
        race.meet();
        Race.withinAStart();
        race.pool.stop();
    }

    @Arbiter
    public void outcome(L_Result result) {
        result.r1 = race.outcome();
    }
}
