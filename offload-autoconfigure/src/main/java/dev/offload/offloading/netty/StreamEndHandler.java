package dev.offload.offloading.netty;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.Http2ResetFrame;

/**
 * Closes an HTTP/2 stream when its client resets it or disconnects. Netty keeps it open until its body has been read,
 * so a queued call would still run.
 */
final class StreamEndHandler extends ChannelInboundHandlerAdapter {
    private final Channel stream;
    private final ChannelFutureListener onDisconnect;

    StreamEndHandler(Channel stream) {
        this.stream = stream;
        this.onDisconnect = closed -> closeStream();
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        stream.parent().closeFuture().addListener(onDisconnect);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        stream.parent().closeFuture().removeListener(onDisconnect);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof Http2ResetFrame) {
            closeStream();
        }
        context.fireUserEventTriggered(event);
    }

    /** Later, so that Netty has noted the stream's end and does not answer with a reset of its own. */
    private void closeStream() {
        stream.eventLoop().execute(() -> {
            var _ = stream.close();
        });
    }
}
