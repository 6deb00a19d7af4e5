package dev.offload.offloading.scheduler;

import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadRejectedException;
import dev.offload.OffloadRejectedException.Reason;
import dev.offload.offloading.scheduler.Task.Kind;
import dev.offload.support.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays seeded sequences of steps against a pool and against a plain description of one, and compares after each. */
class PoolModelIT {

    private static final Duration MAX_WAIT = Duration.ofMillis(5);

    static IntStream seeds() {
        return IntStream.range(0, 150);
    }

    private final List<Probe> all = new ArrayList<>();
    private final List<Probe> queue = new ArrayList<>();

    /** One list for each permit: its holder, then the chain of those that borrow it. */
    private final List<List<Probe>> permits = new ArrayList<>();

    private final Map<Probe, Probe> parents = new HashMap<>();
    private final Set<Probe> started = new HashSet<>();
    private final Map<Probe, Reason> rejected = new HashMap<>();
    private PoolSettings settings;
    private Pool pool;
    private int giveUps;

    @ParameterizedTest
    @MethodSource("seeds")
    void poolBehavesAsItsModel(int seed) {
        Random random = new Random(seed);
        settings =
                Rig.settings("model", 1 + random.nextInt(3), random.nextInt(5), seed % 3 == 0 ? MAX_WAIT : null, false);
        pool = new Pool(settings);
        for (int step = 0; step < 30; step++) {
            List<Probe> running = running();
            Kind kind = random.nextBoolean() ? Kind.CALL : Kind.RUNNABLE;
            int choice = random.nextInt(10);
            if (choice < 4 || running.isEmpty()) {
                submit(kind, null);
            } else if (choice < 6) {
                // Whether a nested call starts before its time is up is a race, which no model can call.
                submit(settings.maxQueueWait() == null ? kind : Kind.RUNNABLE, pick(running, random));
            } else if (choice < 7) {
                cancel(pick(all, random));
            } else {
                finish(pick(running, random));
            }
            compare();
        }

        pool.stop();
        all.stream()
                .filter(probe -> probe.kind == Kind.CALL
                        && (queue.contains(probe) || running().contains(probe)))
                .forEach(probe -> rejected.put(probe, Reason.SHUTDOWN));
        queue.stream().filter(probe -> probe.kind == Kind.RUNNABLE).forEach(started::add);
        queue.clear();
        permits.clear();
        all.forEach(probe -> probe.gate.open());
        compare();
        assertThatThrownBy(() -> pool.submit(new Probe(pool, Kind.RUNNABLE, null)))
                .isInstanceOf(OffloadRejectedException.class);
    }

    private void submit(Kind kind, Probe parent) {
        Probe probe = new Probe(pool, kind, parent);
        all.add(probe);
        boolean free = permits.size() < settings.maxConcurrency();
        boolean full = !free && parent == null && queue.size() >= settings.queueCapacity();
        if (full && kind == Kind.RUNNABLE) {
            assertThatThrownBy(() -> pool.submit(probe)).isInstanceOf(OffloadRejectedException.class);
            return;
        }
        pool.submit(probe);
        parents.put(probe, parent);
        if (full) {
            rejected.put(probe, Reason.QUEUE_FULL);
        } else if (free) {
            permits.add(new ArrayList<>(List.of(probe)));
        } else if (kind == Kind.CALL && settings.maxQueueWait() != null) {
            rejected.put(probe, Reason.WAIT_EXCEEDED);
        } else {
            queue.add(probe);
        }
    }

    private void cancel(Probe probe) {
        // More would be overload, which has an order of its own.
        if (giveUps++ < 7) {
            assertThat(pool.cancel(probe)).isEqualTo(queue.remove(probe));
        }
    }

    private void finish(Probe probe) {
        probe.gate.open();
        permits.forEach(chain -> chain.remove(probe));
        eventually(() -> assertThat(probe.isRunning()).isFalse());
        if (permits.removeIf(List::isEmpty) && !queue.isEmpty()) {
            permits.add(new ArrayList<>(List.of(takeFromQueue(queue, true))));
        }
    }

    /** Which of an ancestor's children it lends to is the pool's choice. */
    private Probe takeFromQueue(List<Probe> candidates, boolean oldest) {
        eventually(() -> assertThat(candidates).anyMatch(Probe::isRunning));
        Probe next = oldest
                ? candidates.get(0)
                : candidates.stream().filter(Probe::isRunning).findFirst().orElseThrow();
        queue.remove(next);
        return next;
    }

    private void lend() {
        for (List<Probe> chain : permits) {
            Probe last = chain.get(chain.size() - 1);
            List<Probe> children =
                    queue.stream().filter(probe -> ancestor(probe) == last).toList();
            if (!children.isEmpty()) {
                chain.add(takeFromQueue(children, false));
                lend();
                return;
            }
        }
    }

    private Probe ancestor(Probe probe) {
        Probe ancestor = parents.get(probe);
        return ancestor == null || running().contains(ancestor) ? ancestor : ancestor(ancestor);
    }

    private void compare() {
        lend();
        started.addAll(running());
        eventually(() -> {
            for (Probe probe : all) {
                assertThat(probe.runs)
                        .as("runs of probe %d", all.indexOf(probe))
                        .hasValue(started.contains(probe) ? 1 : 0);
                assertThat(probe.rejections)
                        .isEqualTo(Stream.ofNullable(rejected.get(probe)).toList());
            }
            assertThat(pool.active()).isEqualTo(running().size());
            assertThat(pool.queued()).isEqualTo(queue.size());
        });
    }

    private List<Probe> running() {
        return permits.stream().flatMap(List::stream).toList();
    }

    private static Probe pick(List<Probe> probes, Random random) {
        return probes.get(random.nextInt(probes.size()));
    }
}
