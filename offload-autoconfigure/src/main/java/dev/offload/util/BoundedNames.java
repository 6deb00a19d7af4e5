package dev.offload.util;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Lets a fixed number of distinct names through, and calls all later ones {@code other}. */
public final class BoundedNames {

    public static final String OTHER = "other";

    private final Set<String> known = ConcurrentHashMap.newKeySet();
    private final int limit;

    public BoundedNames(int limit) {
        this.limit = limit;
    }

    public String admit(String name) {
        return known.contains(name) || add(name) ? name : OTHER;
    }

    private synchronized boolean add(String name) {
        if (known.size() < limit) {
            known.add(name);
        }
        return known.contains(name);
    }
}
