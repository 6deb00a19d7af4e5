package dev.offload.benchmarks.races;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;
import reactor.core.CoreSubscriber;

/** A caller gives up as its result comes. */
@JCStressTest
@Outcome(id = "counted-running discarded ran", expect = Expect.ACCEPTABLE, desc = "The cancellation came first")
@Outcome(id = "ran value", expect = Expect.ACCEPTABLE, desc = "The result came first")
@Outcome(expect = Expect.FORBIDDEN, desc = "Lost, repeated or miscounted")
@State
public class CancelOrResult {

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
    public void cancel() {
        race.meet();
        Race.withinAMove();
        race.cancel();
    }

    @Arbiter
    public void outcome(L_Result result) {
        result.r1 = race.outcome();
    }
}
