package dev.offload.detection.watchdog;

import dev.offload.util.LiveThreads;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Matches the JVM's threads to the known groups. Netty starts a loop's thread only when it has work for it. */
final class LoopScanner {

    private static final int SCANS_PER_FULL_SCAN = 32;

    private final Set<LoopGroup> groups;
    private List<LoopGroup> scanned = List.of();
    private int scans;

    // Thread ids only increase. A thread that has been through two full scans is checked only in later full ones.
    private long highestOldId;
    private long highestIdAtFullScan;

    /** Other threads may add to {@code groups}. */
    LoopScanner(Set<LoopGroup> groups) {
        this.groups = groups;
    }

    void scan(Predicate<Thread> watched, BiConsumer<Thread, LoopGroup.Loop> found) {
        boolean full = scans++ % SCANS_PER_FULL_SCAN == 0 || groups.size() != scanned.size();
        if (full) {
            groups.removeIf(LoopGroup::isClosed);
            scanned = List.copyOf(groups);
        }
        long highestId = 0;
        for (Thread thread : LiveThreads.all()) {
            highestId = Math.max(highestId, thread.threadId());
            if ((full || thread.threadId() > highestOldId) && !watched.test(thread)) {
                match(thread, found);
            }
        }
        if (full) {
            highestOldId = highestIdAtFullScan;
            highestIdAtFullScan = highestId;
        }
    }

    private void match(Thread thread, BiConsumer<Thread, LoopGroup.Loop> found) {
        for (LoopGroup group : scanned) {
            LoopGroup.Loop loop = group.loopOf(thread);
            if (loop != null) {
                found.accept(thread, loop);
                return;
            }
        }
    }
}
