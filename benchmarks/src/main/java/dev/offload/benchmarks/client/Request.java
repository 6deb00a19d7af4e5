package dev.offload.benchmarks.client;

import java.nio.charset.StandardCharsets;

/** A request, and the body of the right answer to it. */
public final class Request {

    public final String path;
    public final Body expected;
    final byte[] head;
    final byte[] body;

    private Request(String method, String path, String headers, byte[] body, Body expected) {
        this.path = path;
        this.expected = expected;
        this.body = body;
        this.head = (method + " " + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept: " + expected.format.mediaType
                        + "\r\n" + headers + "\r\n")
                .getBytes(StandardCharsets.US_ASCII);
    }

    public static Request get(String path) {
        return get(path, Body.ITEM);
    }

    public static Request get(String path, Body expected) {
        return new Request("GET", path, "", new byte[0], expected);
    }

    /** A POST that is answered with its own body. */
    public static Request echo(String path, Body body) {
        String headers = "Content-Type: " + body.format.mediaType + "\r\nContent-Length: " + body.length() + "\r\n";
        return new Request("POST", path, headers, body.bytes, body);
    }
}
