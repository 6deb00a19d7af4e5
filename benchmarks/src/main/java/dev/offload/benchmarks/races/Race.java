package dev.offload.benchmarks.races;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.offload.OffloadRejectedException;
import dev.offload.offloading.call.Offloader;
import dev.offload.offloading.call.Offloaders;
import dev.offload.offloading.call.Operation;
import dev.offload.offloading.context.ContextCapture;
import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.PoolListener;
import dev.offload.offloading.scheduler.PoolSettings;
import dev.offload.offloading.scheduler.Pools;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.slf4j.LoggerFactory;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** One call on a real pool of one thread, and a record of all that happens to it. */
final class Race implements CoreSubscriber<String>, PoolListener {

    private static final Duration QUEUE_WAIT = Duration.ofMillis(1);
    private static final ContextCapture CONTEXTS = new ContextCapture(List.of(), List.of());
    private static final Operation OPERATION = Operation.ofMethod("race", true);

    static {
        // A stop with work unfinished and a rejection each log a warning, and here they are the point.
        ((Logger) LoggerFactory.getLogger("dev.offload")).setLevel(Level.ERROR);
    }

    final Pool pool;
    private final Offloader offloader;
    private final Queue<String> events = new ConcurrentLinkedQueue<>();
    private final AtomicInteger present = new AtomicInteger();
    private final CompletableFuture<Subscription> subscription = new CompletableFuture<>();
    private final CompletableFuture<CoreSubscriber<? super String>> source = new CompletableFuture<>();
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();

    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    Race() {
        this(null);
    }

    private Race(@Nullable Duration maxQueueWait) {
        Pools pools = new Pools(List.of(
                new PoolSettings(Pools.DEFAULT, 1, 1, 1, maxQueueWait, false, Duration.ofMinutes(1), false, false)));
        pool = pools.all().iterator().next();
        pool.addListener(this);
        offloader = new Offloaders(pools, CONTEXTS).get(Pools.DEFAULT);
    }

    static Race withTimeOut() {
        return new Race(QUEUE_WAIT);
    }

    /** A call that returns at once. */
    void call() {
        offloader
                .<String>mono(
                        OPERATION,
                        call -> Mono.fromCallable(() -> {
                            events.add("ran");
                            return "result";
                        }))
                .subscribe(this);
    }

    /** A call that has started, and that ends when an actor signals to the subscriber returned. */
    CoreSubscriber<? super String> startedCall() {
        offloader
                .<String>mono(OPERATION, call -> new Mono<String>() {
                    @Override
                    public void subscribe(CoreSubscriber<? super String> subscriber) {
                        events.add("ran");
                        subscriber.onSubscribe(Operators.emptySubscription());
                        source.complete(subscriber);
                    }
                })
                .subscribe(this);
        return source.join();
    }

    /** A call that waits behind another until {@link #release}. */
    void queuedCall() {
        offloader.mono(OPERATION, call -> Mono.fromCallable(released::join)).subscribe(value -> {}, stopped -> {});
        call();
    }

    void release() {
        released.complete(true);
    }

    void cancel() {
        subscription.join().cancel();
    }

    /** Returns to both actors at the same moment. */
    @SuppressWarnings("ThreadPriorityCheck")
    void meet() {
        present.incrementAndGet();
        while (present.get() < 2) {
            Thread.yield();
        }
    }

    /** Spreads an actor's move over the time in which a pool's thread starts, runs and ends a call. */
    static void withinAStart() {
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(-30_000, 150_000));
    }

    /** Spreads it around the moment when a queued call's time is up. */
    static void aroundTheTimeOut() {
        LockSupport.parkNanos(QUEUE_WAIT.toNanos() + ThreadLocalRandom.current().nextLong(-300_000, 300_000));
    }

    /** Spreads it over the few instructions of the other actor's move. */
    static void withinAMove() {
        for (int spins = ThreadLocalRandom.current().nextInt(32); spins > 0; spins--) {
            Thread.onSpinWait();
        }
    }

    /** Waits until the pool and its timer have nothing left to do, and lists the events in alphabetical order. */
    String outcome() {
        release();
        await(pool.drain(), "never-idle");
        CompletableFuture<Boolean> timerFree = new CompletableFuture<>();
        pool.timer().after(0, () -> timerFree.complete(true));
        await(timerFree, "timer-stuck");
        // A rejection for the wait is delivered by yet another thread.
        if (subscription.isDone()) {
            await(ended, "never-ended");
        }
        if (pool.active() + pool.queued() > 0) {
            events.add("permit-kept");
        }
        String outcome = events.stream().sorted().collect(Collectors.joining(" "));
        pool.stop();
        return outcome;
    }

    private void end(String event) {
        events.add(event);
        ended.complete(true);
    }

    private void await(CompletableFuture<?> done, String otherwise) {
        if (done.orTimeout(10, TimeUnit.SECONDS)
                .handle((value, late) -> late != null)
                .join()) {
            events.add(otherwise);
        }
    }

    @Override
    public Context currentContext() {
        Consumer<Throwable> dropped = error -> events.add("dropped");
        return Operators.enableOnDiscard(
                Context.of("reactor.onErrorDropped.local", dropped), value -> events.add("discarded"));
    }

    @Override
    public void onSubscribe(Subscription upstream) {
        subscription.complete(upstream);
        upstream.request(1);
    }

    @Override
    public void onNext(String value) {
        end("value");
    }

    @Override
    public void onError(Throwable error) {
        end(error instanceof OffloadRejectedException ? "rejection" : "error");
    }

    @Override
    public void onComplete() {
        if (!events.contains("value")) {
            end("empty");
        }
    }

    @Override
    public void rejected(OffloadRejectedException.Reason reason) {
        events.add("counted-rejection");
    }

    @Override
    public void cancelled(boolean started) {
        end(started ? "counted-running" : "counted-queued");
    }
}
