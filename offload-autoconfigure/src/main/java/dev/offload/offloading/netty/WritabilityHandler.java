package dev.offload.offloading.netty;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/** Waits, once, for a channel's pending writes to fall below its low water mark. */
final class WritabilityHandler extends ChannelInboundHandlerAdapter {
    private final Runnable action;

    private WritabilityHandler(Runnable action) {
        this.action = action;
    }

    /** Called on the channel's loop. */
    static void whenWritable(Channel channel, Runnable action) {
        if (channel.isWritable()) {
            action.run();
        } else if (channel.isActive()) {
            channel.pipeline().addFirst(new WritabilityHandler(action));
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        context.fireChannelWritabilityChanged();
        if (context.channel().isWritable() && !context.isRemoved()) {
            context.pipeline().remove(this);
            // Not from within the flush that made room.
            context.executor().execute(action);
        }
    }
}
