package dev.offload.benchmarks.micro;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;
import reactor.core.scheduler.Schedulers;

/** Each caller hands over a batch of short tasks, and waits for all of them. */
@OperationsPerInvocation(SchedulerBenchmark.BATCH)
public class SchedulerBenchmark {

    public static final int BATCH = 64;

    /** As many threads as the starter's default. */
    @State(Scope.Benchmark)
    public static class Threads {

        final ExecutorService pool = Executors.newFixedThreadPool(200);

        @TearDown
        public void close() {
            pool.shutdown();
        }
    }

    @Benchmark
    public void offload(Application application) throws InterruptedException {
        batch(application.offload.scheduler()::schedule);
    }

    @Benchmark
    public void boundedElastic() throws InterruptedException {
        batch(Schedulers.boundedElastic()::schedule);
    }

    @Benchmark
    public void threadPoolExecutor(Threads threads) throws InterruptedException {
        batch(threads.pool);
    }

    private static void batch(Executor executor) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(BATCH);
        Runnable task = () -> {
            Blackhole.consumeCPU(50);
            done.countDown();
        };
        for (int i = 0; i < BATCH; i++) {
            executor.execute(task);
        }
        await(done);
    }

    static void await(CountDownLatch done) throws InterruptedException {
        if (!done.await(30, TimeUnit.SECONDS)) {
            throw new IllegalStateException(done.getCount() + " calls of a batch gave no result");
        }
    }
}
