package dev.offload.benchmarks.client;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** A connection that carries one exchange at a time, and offers itself for another afterwards. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel, which ends the exchange.
final class Connection extends SimpleChannelInboundHandler<HttpObject> {

    private final Channel channel;
    private final Deque<Connection> idle;
    private @Nullable Exchange current;
    private boolean reusable;

    Connection(Channel channel, Deque<Connection> idle) {
        this.channel = channel;
        this.idle = idle;
    }

    void send(Exchange exchange) {
        if (exchange.end() != null) {
            channel.close();
            return;
        }
        current = exchange;
        exchange.channel = channel;
        channel.writeAndFlush(Unpooled.wrappedBuffer(exchange.request.head, exchange.request.body));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        Exchange exchange = current;
        if (exchange == null) {
            return;
        }
        if (message.decoderResult().isFailure()) {
            exceptionCaught(context, message.decoderResult().cause());
            return;
        }
        if (message instanceof HttpResponse response) {
            exchange.status = response.status().code();
            reusable = HttpUtil.isKeepAlive(response);
        }
        if (message instanceof HttpContent content) {
            exchange.received(content.content());
        }
        if (message instanceof LastHttpContent && exchange.end() == null) {
            current = null;
            if (reusable) {
                idle.push(this);
            } else {
                channel.close();
            }
            exchange.finish(Exchange.End.ANSWERED);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        if (current != null) {
            current.failure = failure;
        }
        channel.close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        idle.remove(this);
        if (current != null) {
            current.finish(Exchange.End.BROKEN);
        }
    }
}
