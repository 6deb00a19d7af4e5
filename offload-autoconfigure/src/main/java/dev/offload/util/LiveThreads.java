package dev.offload.util;

import java.util.Arrays;
import java.util.List;

/** Lists the JVM's platform threads without stopping them for their stacks. */
public final class LiveThreads {

    private LiveThreads() {}

    public static List<Thread> all() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        int count = root.activeCount();
        Thread[] threads;
        do {
            threads = new Thread[count * 2];
            count = root.enumerate(threads);
        } while (count == threads.length);
        return Arrays.asList(threads).subList(0, count);
    }
}
