package com.example.common;

import org.slf4j.MDC;

/** Describes the current thread, as {@code key=value} pairs with a space after each. */
public final class Where {

    private Where() {}

    public static String now() {
        Thread thread = Thread.currentThread();
        return "thread=%s virtual=%s requestId=%s "
                .formatted(thread.getName(), thread.isVirtual(), MDC.get("requestId"));
    }
}
