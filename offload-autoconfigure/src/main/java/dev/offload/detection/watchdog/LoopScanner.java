package dev.offload.detection.watchdog;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Matches the JVM's threads to the known groups. Netty starts a loop's thread only when it has work for it. */
final class LoopScanner {

    private static final int SCANS_PER_FULL_SCAN = 32;

    private final Set<LoopGroup> groups;
    private final ThreadGroup root = rootGroup();
    private List<LoopGroup> scanned = List.of();
    private int scans;
    private int threadCount = 64;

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
        for (Thread thread : threads()) {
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

    private Thread[] threads() {
        Thread[] threads;
        do {
            threads = new Thread[threadCount * 2];
            threadCount = root.enumerate(threads);
        } while (threadCount == threads.length);
        return Arrays.copyOf(threads, threadCount);
    }

    private static ThreadGroup rootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }
}
