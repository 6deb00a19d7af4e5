package dev.offload.benchmarks.micro;

import dev.offload.benchmarks.server.Item;
import dev.offload.benchmarks.server.Work;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Assembles a batch of Monos, subscribes to them, and waits for their values. */
@OperationsPerInvocation(SchedulerBenchmark.BATCH)
public class CallBenchmark {

    @Benchmark
    public void call(Application application) throws InterruptedException {
        batch(() -> application.offload.call(Work::item));
    }

    @Benchmark
    public void annotation(Application application) throws InterruptedException {
        batch(application.service::item);
    }

    @Benchmark
    public void boundedElastic() throws InterruptedException {
        batch(() -> Mono.fromCallable(Work::item).subscribeOn(Schedulers.boundedElastic()));
    }

    private static void batch(Supplier<Mono<Item>> call) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(SchedulerBenchmark.BATCH);
        for (int i = 0; i < SchedulerBenchmark.BATCH; i++) {
            call.get().subscribe(item -> done.countDown());
        }
        SchedulerBenchmark.await(done);
    }
}
