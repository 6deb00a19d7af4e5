package dev.offload.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import reactor.core.publisher.Mono;

/**
 * What every kind of entry point owes its users, as a real client sees it. A subclass declares one entry point that is
 * annotated {@code @Blocking("contract")} and answers with {@link Work#run}, and says how to reach it.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class EntryPointContract {
    public static final String SCHEDULER = "contract";

    protected App app;
    private Work work;

    /** The blocking code behind the entry point. It is a bean. */
    public static final class Work {
        private final Queue<String> started = new ConcurrentLinkedQueue<>();
        private volatile Gate gate = new Gate();

        public String run(String command) {
            started.add(command);
            if (command.equals("fail")) {
                throw new IllegalStateException("The work failed");
            }
            if (command.equals("hold")) {
                gate.pass();
            }
            return Where.now();
        }
    }

    /** {@code components} are to be passed on to the builder. */
    protected abstract App.Builder application(Class<?> components);

    /**
     * Sends one command through a real client, for each subscription. The value is the entry point's answer or, if that
     * failed, the error as the client sees it. Cancelling makes the client leave. Where the protocol has headers, it
     * sends {@code X-Request-Id: requestId} and {@code Accept-Language: fr}.
     */
    protected abstract Mono<String> send(String command, String requestId);

    /** Part of what the client sees if the work throws. */
    protected abstract String failure();

    /** Part of what the client sees if the call is rejected. */
    protected abstract String rejection();

    /** What {@link Where#now} must return to the entry point. */
    protected String where(String requestId) {
        return "offload-" + SCHEDULER + "/" + requestId + "/fr";
    }

    @BeforeAll
    void start() {
        app = application(Work.class)
                .properties(
                        "offload.schedulers.contract.max-concurrency=1", "offload.schedulers.contract.queue-capacity=1")
                .start();
        work = app.bean(Work.class);
    }

    @AfterEach
    void reset() {
        work.gate.open();
        Meters.awaitIdle(app);
        work.gate = new Gate();
        work.started.clear();
    }

    @AfterAll
    void stop() {
        app.close();
    }

    @Test
    void runsOnItsSchedulerWithEachRequestsOwnContext() {
        for (String id : List.of("r-1", "r-2", "r-3")) {
            assertThat(send("where", id).block(App.DEADLINE)).isEqualTo(where(id));
        }
    }

    @Test
    void errorReachesTheClientAndFreesThePermit() {
        assertThat(send("fail", "r-1").block(App.DEADLINE)).contains(failure()).doesNotContain(rejection());
        assertThat(send("where", "r-2").block(App.DEADLINE)).isEqualTo(where("r-2"));
    }

    @Test
    void callBeyondTheQueueIsRejectedAndCounted() {
        double before = Meters.read(app, "offload.task.rejections", "scheduler", SCHEDULER);
        CompletableFuture<String> running = hold();
        CompletableFuture<String> queued = queue();

        assertThat(send("rejected", "r-3").block(App.DEADLINE)).contains(rejection());

        work.gate.open();
        assertThat(running).succeedsWithin(App.DEADLINE).isEqualTo(where("r-1"));
        assertThat(queued).succeedsWithin(App.DEADLINE).isEqualTo(where("r-2"));
        assertThat(work.started).containsExactly("hold", "queued");
        Meters.await(app, before + 1, "offload.task.rejections", "scheduler", SCHEDULER);
    }

    @Test
    void queuedCallNeverRunsAfterItsClientHasLeft() {
        CompletableFuture<String> running = hold();

        queue().cancel(true);
        Meters.await(app, 0, "offload.scheduler.queued");

        work.gate.open();
        assertThat(running).succeedsWithin(App.DEADLINE).isEqualTo(where("r-1"));
        Meters.awaitIdle(app);
        assertThat(work.started).containsExactly("hold");
    }

    private CompletableFuture<String> hold() {
        CompletableFuture<String> answer = send("hold", "r-1").toFuture();
        work.gate.awaitArrivals(1);
        return answer;
    }

    private CompletableFuture<String> queue() {
        CompletableFuture<String> answer = send("queued", "r-2").toFuture();
        Meters.await(app, 1, "offload.scheduler.queued");
        return answer;
    }
}
