package dev.offload.offloading.scheduler;

import java.util.HashMap;
import java.util.Map;

/** Counts a pool's permits, and keeps a reserve so that no operation can take them all. Guarded by the pool's lock. */
final class Permits {
    /** A pool of this size usually stands for a connection pool, all of which one operation should be able to use. */
    static final int EXACT_UP_TO = 32;

    /** Only operations that hold a permit or have a task waiting. */
    private final Map<Object, Share> shares = new HashMap<>();

    private int limit;
    private int inUse;

    void setLimit(int limit) {
        this.limit = limit;
    }

    int inUse() {
        return inUse;
    }

    /** The caller must take a permit for it, queue a task in it, or call {@link #forgetIfIdle}. */
    Share shareOf(Task task) {
        return shares.computeIfAbsent(task.owner.callSite(), Share::new);
    }

    void forgetIfIdle(Share share) {
        if (share.permits == 0 && !share.hasWaiting()) {
            shares.remove(share.key, share);
        }
    }

    boolean isAvailableTo(Share share) {
        return Share.mayTake(share.permits, inUse, limit, EXACT_UP_TO);
    }

    void acquire(Task task, Share share) {
        task.permit = share;
        share.permits++;
        inUse++;
    }

    void release(Task task) {
        Share share = task.permit;
        if (share != null) {
            task.permit = null;
            share.permits--;
            inUse--;
            forgetIfIdle(share);
        }
    }
}
