package com.example.common;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;

/** A slow service on loopback. The test plays it, so a read blocks until the test lets it go. */
public final class Upstream {

    private Upstream() {}

    public static InputStream open(int port) throws IOException {
        return new Socket(InetAddress.getLoopbackAddress(), port).getInputStream();
    }

    /** Blocks until the test lets it go. */
    public static void await(int port) {
        try (InputStream response = open(port)) {
            response.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
