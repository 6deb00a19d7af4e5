package dev.offload.offloading.scheduler;

import java.util.List;
import java.util.stream.Stream;

/**
 * A pool at one moment, for a look at its threads outside of its lock.
 *
 * @param running the tasks that have a thread
 * @param idleStreams open streams that hold a permit and no thread
 * @param started how many tasks have started so far
 */
record PoolSnapshot(
        PoolSettings settings, List<Task> running, List<Task> idleStreams, int queued, long started, long now) {

    Stream<Task> permitHolders() {
        return Stream.concat(running.stream(), idleStreams.stream());
    }
}
