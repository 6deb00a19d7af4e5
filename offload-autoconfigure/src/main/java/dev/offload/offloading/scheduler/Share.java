package dev.offload.offloading.scheduler;

import java.util.stream.Stream;

/** One operation's part of a pool: the permits that it holds and its tasks that wait. Guarded by the pool's lock. */
final class Share {
    /** An operation may hold this many times what is left free, so alone it gets 90% and a second one 9%. */
    private static final int MULTIPLE = 9;

    final Object key;
    final TaskList calls = new TaskList();
    final TaskList continuations = new TaskList();

    /** Continuations of requests that have hardly run yet, such as one whose body has just arrived. */
    final TaskList urgent = new TaskList();

    int permits;

    Share(Object key) {
        this.key = key;
    }

    /** Whether an operation may take one more of something. A limit of up to {@code exactUpTo} keeps no reserve. */
    static boolean mayTake(int held, long used, int limit, int exactUpTo) {
        return used < limit && (limit <= exactUpTo || held < MULTIPLE * (limit - used));
    }

    boolean hasWaiting() {
        return calls.size() + continuations.size() + urgent.size() > 0;
    }

    Stream<TaskList> lists() {
        return Stream.of(calls, continuations, urgent);
    }
}
