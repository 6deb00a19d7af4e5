package dev.offload.offloading.web;

import org.jspecify.annotations.Nullable;

/** Which of a client's request ids are fit for a log. */
public final class RequestIds {

    private static final int MAX_LENGTH = 200;

    private RequestIds() {}

    /** The header's value if it is 1 to 200 visible ASCII characters, or else the server's own id. */
    public static String choose(@Nullable String header, String serversOwn) {
        if (header == null || header.isEmpty() || header.length() > MAX_LENGTH) {
            return serversOwn;
        }
        for (int i = 0; i < header.length(); i++) {
            if (header.charAt(i) <= ' ' || header.charAt(i) > '~') {
                return serversOwn;
            }
        }
        return header;
    }
}
