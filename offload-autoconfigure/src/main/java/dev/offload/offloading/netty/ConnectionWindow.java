package dev.offload.offloading.netty;

import io.netty.channel.Channel;
import io.netty.handler.codec.http2.DefaultHttp2WindowUpdateFrame;
import io.netty.util.AttributeKey;

/**
 * The flow-control window that the streams of an HTTP/2 connection share. By default the unread body of one queued call
 * fills it, and the handlers that have the threads then wait for ever for theirs. Each stream's own window stays as it is.
 */
final class ConnectionWindow {
    /** Netty refills a window when half of it has been read, so this leaves room for 256 unread streams of 64 KB. */
    private static final int EXTRA_BYTES = 32 * 1024 * 1024;

    private static final AttributeKey<Boolean> WIDENED = AttributeKey.valueOf(ConnectionWindow.class, "widened");

    private ConnectionWindow() {}

    static void widen(Channel connection) {
        if (connection.attr(WIDENED).setIfAbsent(true) == null) {
            var _ = connection.writeAndFlush(new DefaultHttp2WindowUpdateFrame(EXTRA_BYTES));
        }
    }
}
