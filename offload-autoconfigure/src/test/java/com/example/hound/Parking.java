package com.example.hound;

import java.util.concurrent.locks.LockSupport;

/** A blocking call that needs no server. */
public final class Parking {

    private Parking() {}

    public static void park() {
        LockSupport.parkNanos(1);
    }
}
