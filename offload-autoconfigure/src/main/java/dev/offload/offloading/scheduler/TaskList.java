package dev.offload.offloading.scheduler;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tasks in order of arrival. Linked through the tasks, so that one leaves from the middle in constant time. */
final class TaskList {

    private @Nullable Task oldest;
    private @Nullable Task newest;
    private volatile int size;

    @Nullable
    Task oldest() {
        return oldest;
    }

    @Nullable
    Task newest() {
        return newest;
    }

    @SuppressWarnings("NullAway") // The iteration ends at null.
    Stream<Task> stream() {
        return Stream.iterate(oldest, Objects::nonNull, task -> task.next);
    }

    /** May be read without the lock. */
    int size() {
        return size;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the pool's lock.
    void add(Task task) {
        task.previous = newest;
        if (newest == null) {
            oldest = task;
        } else {
            newest.next = task;
        }
        newest = task;
        size++;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate")
    void remove(Task task) {
        if (task.previous == null) {
            oldest = task.next;
        } else {
            task.previous.next = task.next;
        }
        if (task.next == null) {
            newest = task.previous;
        } else {
            task.next.previous = task.previous;
        }
        task.previous = null;
        task.next = null;
        size--;
    }
}
