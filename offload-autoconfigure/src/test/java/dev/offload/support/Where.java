package dev.offload.support;

import java.util.Arrays;
import org.slf4j.MDC;
import org.springframework.context.i18n.LocaleContextHolder;

/** Where code is running, and for whom. */
public final class Where {

    /** Request headers that make {@link #on} the right answer. */
    public static String[] headers(String... more) {
        String[] all = Arrays.copyOf(new String[] {"X-Request-Id", "r-1", "Accept-Language", "fr"}, 4 + more.length);
        System.arraycopy(more, 0, all, 4, more.length);
        return all;
    }

    private Where() {}

    /** The thread's name without its number, the request's id and the locale. */
    public static String now() {
        return Thread.currentThread().getName().replaceFirst("-\\d+$", "") + "/" + MDC.get("requestId") + "/"
                + LocaleContextHolder.getLocale();
    }

    public static String on(String scheduler) {
        return "offload-" + scheduler + "/r-1/fr";
    }
}
