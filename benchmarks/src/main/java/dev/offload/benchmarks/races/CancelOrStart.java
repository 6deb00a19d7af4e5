package dev.offload.benchmarks.races;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A caller gives up while a thread takes its call. */
@JCStressTest
@Outcome(id = "counted-queued", expect = Expect.ACCEPTABLE, desc = "Cancelled before it started")
@Outcome(id = "counted-running", expect = Expect.ACCEPTABLE, desc = "Cancelled with a thread, before the work")
@Outcome(id = "counted-running discarded ran", expect = Expect.ACCEPTABLE, desc = "Cancelled while it ran")
@Outcome(id = "ran value", expect = Expect.ACCEPTABLE, desc = "The result came first")
@Outcome(expect = Expect.FORBIDDEN, desc = "Lost, repeated or miscounted")
@State
public class CancelOrStart {

    private final Race race = new Race();

    @Actor
    public void call() {
        race.meet();
        race.call();
    }

    @Actor
    public void cancel() {
        race.meet();
        Race.withinAStart();
        race.cancel();
    }

    @Arbiter
    public void outcome(L_Result result) {
        result.r1 = race.outcome();
    }
}
