package dev.offload.benchmarks.races;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;
import reactor.core.CoreSubscriber;

/** The pool stops as a call's result comes. */
@JCStressTest
@Outcome(id = "counted-rejection discarded ran rejection", expect = Expect.ACCEPTABLE, desc = "Stopped while it ran")
@Outcome(id = "ran value", expect = Expect.ACCEPTABLE, desc = "The result came first")
@Outcome(expect = Expect.FORBIDDEN, desc = "Lost, repeated or miscounted")
@State
public class StopOrResult {

    private final Race race = new Race();

    @Actor
    public void finish() {
        CoreSubscriber<? super String> source = race.startedCall();
        race.meet();
        Race.withinAMove();
        source.onNext("result");
        source.onComplete();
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
