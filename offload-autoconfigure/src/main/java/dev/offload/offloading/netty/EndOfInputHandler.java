package dev.offload.offloading.netty;

import dev.offload.offloading.call.Submission;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides what the end of an HTTP/1 client's input means for its call, for the length of one request. A client that has
 * left and one that has only half-closed look the same.
 *
 * <p>A call that was queued is cancelled. The end of input lies behind the body, so that is read while the call waits,
 * into Reactor Netty's own queue. A call that got its permit at once has a moment to run and answer, as a plain handler
 * would have done before the loop saw the end.
 */
final class EndOfInputHandler extends ChannelInboundHandlerAdapter {
    private static final long GRACE_MILLIS = 1_000;
    private static final long READ_AHEAD_OF_ONE = 1024 * 1024;
    private static final long READ_AHEAD_OF_ALL = 32 * READ_AHEAD_OF_ONE;

    private final SocketChannel channel;
    private final Submission submission;
    private final AtomicLong readAheadOfAll;
    private final boolean allowedHalfClosure;

    // Used on the loop only.
    private long readAhead;
    private boolean queued;
    private boolean requestComplete;
    private boolean inputEnded;

    EndOfInputHandler(SocketChannel channel, Submission submission, AtomicLong readAheadOfAll) {
        this.channel = channel;
        this.submission = submission;
        this.readAheadOfAll = readAheadOfAll;
        this.allowedHalfClosure = channel.config().isAllowHalfClosure();
    }

    /** Before this, the end of input is an aborted upload, and Netty closes the connection. */
    void onRequestComplete() {
        requestComplete = true;
        channel.config().setAllowHalfClosure(true);
    }

    void submit() {
        submission.run();
        queued = submission.isWaiting();
        if (queued && inputEnded) {
            closeChannel();
        }
        readAheadWhileWaiting();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof LastHttpContent) {
            onRequestComplete();
        }
        if (message instanceof HttpContent content && submission.isWaiting()) {
            readAhead += content.content().readableBytes();
            readAheadOfAll.addAndGet(content.content().readableBytes());
        }
        context.fireChannelRead(message);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        readAheadWhileWaiting();
        context.fireChannelReadComplete();
    }

    /** Once the body is complete, Reactor Netty reads on by itself. */
    private void readAheadWhileWaiting() {
        if (!submission.isWaiting()) {
            releaseReadAhead();
        } else if (!requestComplete && readAhead < READ_AHEAD_OF_ONE && readAheadOfAll.get() < READ_AHEAD_OF_ALL) {
            channel.read();
        }
    }

    private void releaseReadAhead() {
        if (readAhead > 0) {
            readAheadOfAll.addAndGet(-readAhead);
            readAhead = 0;
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            context.pipeline().addFirst(new NoMoreReads());
            var _ = context.executor().schedule(this::closeChannel, queued ? 0 : GRACE_MILLIS, TimeUnit.MILLISECONDS);
        }
        context.fireUserEventTriggered(event);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        releaseReadAhead();
        channel.config().setAllowHalfClosure(allowedHalfClosure);
        if (inputEnded) {
            closeChannel();
        }
    }

    private void closeChannel() {
        var _ = channel.close();
    }

    /** Reactor Netty asks for the next request, and on Netty 4.2's epoll transport a read after the end of input fails. */
    private static final class NoMoreReads extends ChannelOutboundHandlerAdapter {
        @Override
        public void read(ChannelHandlerContext context) {}
    }
}
