package dev.offload.support;

import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.OffloadRejectedException;
import dev.offload.OffloadRejectedException.Reason;
import dev.offload.offloading.call.Offloaders;
import dev.offload.offloading.call.Operation;
import dev.offload.offloading.context.AccessorRegistration;
import dev.offload.offloading.context.ContextCapture;
import dev.offload.offloading.context.MulticastHook;
import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.PoolListener;
import dev.offload.offloading.scheduler.PoolSettings;
import dev.offload.offloading.scheduler.Pools;
import dev.offload.offloading.security.UserContributor;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The scheduler {@code test}, and one named {@code other} with one thread, without Spring. */
public final class Rig implements AutoCloseable, PoolListener {
    private static final UserContributor USER = new UserContributor();

    public final Gate gate = new Gate();
    public final Queue<Reason> rejections = new ConcurrentLinkedQueue<>();

    /** For each cancellation, whether the call had started. */
    public final Queue<Boolean> cancellations = new ConcurrentLinkedQueue<>();

    public final Queue<String> operations = new ConcurrentLinkedQueue<>();
    public final Pools pools;
    public final Pool pool;
    public final Offload offload;
    private final AccessorRegistration accessors = new AccessorRegistration(List.of("tenant"), USER.accessors());
    private final MulticastHook hook = new MulticastHook();
    private final Offloaders offloaders;

    public Rig(int threads, int queue) {
        this(threads, queue, null, false);
    }

    public Rig(int threads, int queue, Duration maxWait, boolean interrupt) {
        this(settings("test", threads, queue, maxWait, interrupt));
    }

    /** {@code test} must have that name. */
    public Rig(PoolSettings test) {
        pools = new Pools(List.of(test, settings("other", 1, 10, null, false)));
        pool = pools.find("test");
        pool.addListener(this);
        offloaders = new Offloaders(pools, new ContextCapture(List.of("tenant"), List.of(USER)));
        offload = offloaders.offload("test");
    }

    public static PoolSettings settings(String name, int threads, int queue, Duration maxWait, boolean interrupt) {
        return new PoolSettings(
                name, threads, queue, Integer.MAX_VALUE, maxWait, false, Duration.ofMinutes(1), false, interrupt);
    }

    /** Subscribes to {@code source} as an annotated method would. */
    public <T> Mono<T> within(String operation, Mono<T> source) {
        return within(Operation.ofMethod(operation, true), source);
    }

    public <T> Mono<T> within(Operation operation, Mono<T> source) {
        return offloaders.get("test").mono(operation, call -> source);
    }

    public <T> Flux<T> withinMany(Flux<T> source) {
        return offloaders.get("test").flux(Operation.ofMethod("many", true), call -> source);
    }

    /** Holds this many threads at the gate. */
    public List<CompletableFuture<String>> occupy(int threads) {
        List<CompletableFuture<String>> held = IntStream.range(0, threads)
                .mapToObj(i -> offload.call(gate::pass).toFuture())
                .toList();
        gate.awaitArrivals(threads);
        return held;
    }

    public void awaitIdle() {
        eventually(() -> assertThat(pool.active() + pool.queued()).isZero());
    }

    public static void assertRejected(CompletableFuture<?> call, Reason reason) {
        assertThat(call)
                .failsWithin(App.DEADLINE)
                .withThrowableThat()
                .havingCause()
                .isInstanceOfSatisfying(
                        OffloadRejectedException.class,
                        rejection -> assertThat(rejection.getReason()).isEqualTo(reason));
    }

    @Override
    public void rejected(Reason reason) {
        rejections.add(reason);
    }

    @Override
    public void cancelled(boolean started) {
        cancellations.add(started);
    }

    @Override
    public void ran(String operation, long nanos) {
        operations.add(operation);
    }

    @Override
    public void close() {
        gate.open();
        pools.stop(Duration.ZERO);
        accessors.close();
        hook.close();
    }
}
