package dev.offload.offloading.netty;

import dev.offload.offloading.call.Submission;
import dev.offload.offloading.webflux.ServerSupport;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http2.Http2StreamChannel;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.http.server.reactive.AbstractServerHttpResponse;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.netty.channel.ChannelOperations;
import reactor.netty.http.server.HttpServerRequest;

/** Reactor Netty's particulars. It leaves a response of any other server as it is. */
public final class ReactorNettySupport implements ServerSupport, HttpHandlerDecoratorFactory, Ordered {
    private static final DataBufferFactory HEAP = new NettyDataBufferFactory(new UnpooledByteBufAllocator(false, true));

    private static final Package REACTOR_NETTY = ChannelOperations.class.getPackage();

    /** Releases from 1.3.9 on. */
    private static final Pattern FIXED_VERSIONS =
            Pattern.compile("1\\.3\\.(9|\\d{2,})|(1\\.([4-9]|\\d{2,})|[2-9]\\.\\d+)\\.\\d+");

    private final AtomicLong readAheadBytes = new AtomicLong();

    /**
     * If another thread ends a response, older versions can leave a later request on that connection unanswered. A
     * repackaged jar has no manifest, or the application's, and then the version is unknown.
     */
    static boolean mayLoseRequests(@Nullable String title, @Nullable String version) {
        return !"reactor-netty-core".equals(title)
                || version == null
                || !FIXED_VERSIONS.matcher(version).matches();
    }

    @Override
    public Consumer<Submission> submitter(ServerHttpResponse response) {
        return submission -> submit(response, submission);
    }

    /** Lets the loop finish its round of reads first, so that the requests of one round share a worker's wake-up. */
    private void submit(ServerHttpResponse response, Submission submission) {
        ChannelOperations<?, ?> connection = connectionOf(response);
        EventLoop loop = loopOf(response);
        if (connection == null || loop == null) {
            submission.run();
        } else if (loop.inEventLoop()) {
            execute(loop, isGetOrHead(connection) ? submission : prepareForBody(connection, submission));
        } else if (isGetOrHead(connection)) {
            submission.run();
        } else {
            execute(loop, () -> prepareForBody(connection, submission).run());
        }
    }

    private static boolean isGetOrHead(ChannelOperations<?, ?> connection) {
        return connection instanceof HttpServerRequest request
                && (request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD));
    }

    /** Called on the loop. Returns the step that submits the call. */
    private Runnable prepareForBody(ChannelOperations<?, ?> connection, Submission submission) {
        if (connection.channel() instanceof Http2StreamChannel stream) {
            ConnectionWindow.widen(stream.parent());
            connection.addHandlerLast(new StreamEndHandler(stream));
        } else if (connection.channel() instanceof SocketChannel socket) {
            EndOfInputHandler handler = new EndOfInputHandler(socket, submission, readAheadBytes);
            connection.addHandlerLast(handler);
            if (connection.isInboundDisposed()) {
                // A filter has read the body.
                handler.onRequestComplete();
            }
            return handler::submit;
        }
        return submission;
    }

    @Override
    public Executor eventLoop(ServerHttpResponse response) {
        EventLoop loop = loopOf(response);
        return loop == null ? ServerSupport.super.eventLoop(response) : step -> execute(loop, step);
    }

    /** The check is a task of the loop, and so comes after the writes that other threads have handed to it. */
    @Override
    public Executor whenWritable(ServerHttpResponse response) {
        Channel channel = channelOf(response);
        return channel == null
                ? Runnable::run
                : action -> execute(channel.eventLoop(), () -> WritabilityHandler.whenWritable(channel, action));
    }

    /**
     * When a client leaves while another thread is encoding, Spring and Reactor Netty can drop a buffer without
     * releasing it. Heap buffers need no release, and Netty's pools have no cache for a worker thread anyway.
     */
    @Override
    public DataBufferFactory workerBuffers(DataBufferFactory servers) {
        return servers instanceof NettyDataBufferFactory ? HEAP : servers;
    }

    @Override
    public HttpHandler apply(HttpHandler handler) {
        return mayLoseRequests(REACTOR_NETTY.getImplementationTitle(), REACTOR_NETTY.getImplementationVersion())
                ? (request, response) -> handler.handle(request, endedOnLoop(response))
                : handler;
    }

    /** A cancellation does not stop the step that ends the response, as that may have a buffer to release. */
    private static ServerHttpResponse endedOnLoop(ServerHttpResponse response) {
        EventLoop loop = loopOf(response);
        if (loop == null) {
            return response;
        }
        return EventLoopResponse.of(response, ending -> new Mono<Void>() {
            @Override
            public void subscribe(CoreSubscriber<? super Void> subscriber) {
                if (loop.inEventLoop()) {
                    ending.get().subscribe(subscriber);
                } else {
                    execute(loop, () -> ending.get().subscribe(subscriber));
                }
            }
        });
    }

    private static @Nullable ChannelOperations<?, ?> connectionOf(ServerHttpResponse response) {
        while (response instanceof ServerHttpResponseDecorator decorator) {
            response = decorator.getDelegate();
        }
        return response instanceof AbstractServerHttpResponse servers
                        && response.bufferFactory() instanceof NettyDataBufferFactory
                        && servers.getNativeResponse() instanceof ChannelOperations<?, ?> connection
                ? connection
                : null;
    }

    private static @Nullable Channel channelOf(ServerHttpResponse response) {
        ChannelOperations<?, ?> connection = connectionOf(response);
        Channel channel = connection == null ? null : connection.channel();
        // Once the client has left, this is a placeholder that has no loop.
        return channel != null && channel.isRegistered() ? channel : null;
    }

    private static @Nullable EventLoop loopOf(ServerHttpResponse response) {
        Channel channel = channelOf(response);
        return channel == null ? null : channel.eventLoop();
    }

    private static void execute(EventLoop loop, Runnable step) {
        try {
            loop.execute(step);
        } catch (RejectedExecutionException stopped) {
            // The connection is closed, and the step will find that out.
            step.run();
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
