package dev.offload.offloading.scheduler;

import dev.offload.offloading.scheduler.Task.Kind;
import dev.offload.offloading.scheduler.Task.State;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The tasks that keep their permit after they have returned, because they opened a stream that holds a resource such as
 * a connection. Guarded by the pool's lock.
 */
final class OpenStreams {
    private final Set<Task> holders = new LinkedHashSet<>();
    private final Map<WebRequest, Deque<Task>> byRequest = new HashMap<>();

    void add(Task holder) {
        holders.add(holder);
        WebRequest request = holder.owner.request();
        if (request != null) {
            byRequest.computeIfAbsent(request, key -> new ArrayDeque<>(2)).add(holder);
        }
    }

    void remove(Task holder) {
        if (holders.remove(holder)) {
            byRequest.computeIfPresent(
                    holder.owner.request(), (request, open) -> open.remove(holder) && open.isEmpty() ? null : open);
        }
    }

    /** A call may be made for a row after any asynchronous boundary, so all calls of its request count as nested. */
    void adopt(Task task) {
        Deque<Task> open = byRequest.isEmpty() ? null : byRequest.get(task.owner.request());
        if (open != null && task.kind != Kind.CONTINUATION) {
            Task ancestor = PermitLending.runningAncestor(task);
            if (ancestor == null
                    || (ancestor != open.getLast() && open.getLast().isWithin(ancestor))) {
                task.parent = open.getLast();
            }
        }
    }

    /** Those that no thread is running just now. */
    List<Task> idle() {
        return holders.stream()
                .filter(holder -> holder.state == State.HOLDING && holder.pulls == 0)
                .toList();
    }
}
