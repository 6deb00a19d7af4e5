package dev.offload.offloading.scheduler;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.support.Gate;
import dev.offload.support.Rig;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;

class OrderTest {

    private final List<Integer> order = new CopyOnWriteArrayList<>();

    @Test
    void strayGiveUpsLeaveTheOrderOfArrival() {
        assertThat(serve(2, 7)).isSorted().hasSize(40);
    }

    @Test
    void queueThatKeepsLosingCallersServesTheNewestButNotOnlyThem() {
        List<Integer> served = serve(2, 8);

        assertThat(served.subList(0, 3)).containsExactly(39, 38, 37);
        assertThat(served.indexOf(0)).as("the oldest caller's turn").isLessThan(16);
        assertThat(served).hasSize(40);
    }

    @Test
    void limitOfOneIsAlwaysFirstComeFirstServed() {
        assertThat(serve(1, 50)).isSorted().hasSize(40);
    }

    @Test
    void orderOfArrivalReturnsOnceTheQueueHasEmptied() {
        try (Rig rig = new Rig(2, 100);
                Gate second = new Gate()) {
            rig.offload.call(second::pass).subscribe();
            second.awaitArrivals(1);
            rig.occupy(1);
            IntStream.range(0, 20)
                    .mapToObj(i -> rig.offload.run(() -> {}).subscribe())
                    .toList()
                    .forEach(Disposable::dispose);

            assertThat(queueAndRelease(rig, 0)).isSorted();
        }
    }

    @Test
    void chainOfCallsDoesNotKeepOthersWaiting() {
        try (Rig rig = new Rig(1, 10)) {
            Disposable endless = rig.offload.run(() -> {}).repeat().subscribe();

            assertThat(rig.offload.call(() -> "served").block(DEADLINE)).isEqualTo("served");
            endless.dispose();
        }
    }

    /** One thread takes the whole queue, so the order in which calls run is the order in which they were chosen. */
    private List<Integer> serve(int threads, int giveUps) {
        try (Rig rig = new Rig(threads, 100);
                Gate others = new Gate()) {
            IntStream.range(1, threads)
                    .forEach(i -> rig.offload.call(others::pass).subscribe());
            others.awaitArrivals(threads - 1);
            rig.occupy(1);
            return queueAndRelease(rig, giveUps);
        }
    }

    private List<Integer> queueAndRelease(Rig rig, int giveUps) {
        IntStream.range(0, 40).forEach(i -> rig.offload.run(() -> order.add(i)).subscribe());
        IntStream.range(0, giveUps)
                .forEach(i -> rig.offload.run(() -> order.add(-1)).subscribe().dispose());
        rig.gate.open();
        eventually(() -> assertThat(order).hasSize(40));
        return order;
    }
}
