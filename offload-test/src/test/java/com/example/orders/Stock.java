package com.example.orders;

/** A helper that handlers share. */
final class Stock {

    private Stock() {}

    static String reserve() {
        try {
            Thread.sleep(1);
            return "reserved";
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
