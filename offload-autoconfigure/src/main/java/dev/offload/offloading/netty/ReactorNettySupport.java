package dev.offload.offloading.netty;

import dev.offload.offloading.call.Submission;
import dev.offload.offloading.webflux.ServerSupport;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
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

/** Reactor Netty's particulars. It leaves a response of any other server as it is. */
public final class ReactorNettySupport implements ServerSupport, HttpHandlerDecoratorFactory, Ordered {
    private static final DataBufferFactory HEAP = new NettyDataBufferFactory(new UnpooledByteBufAllocator(false, true));

    /**
     * If another thread ends a response, Reactor Netty 1.2 and early 1.3 can leave a later request on that connection
     * unanswered.
     */
    private static final boolean LOSES_REQUESTS = String.valueOf(
                    ChannelOperations.class.getPackage().getImplementationVersion())
            .matches("1\\.[23]\\..*");

    /** Lets the loop finish its round of reads first, so that the requests of one round share a worker's wake-up. */
    @Override
    public Consumer<Submission> submitter(ServerHttpResponse response) {
        EventLoop loop = loopOf(response);
        return loop == null || !loop.inEventLoop() ? Runnable::run : submit -> execute(loop, submit);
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
        return LOSES_REQUESTS ? (request, response) -> handler.handle(request, endedOnLoop(response)) : handler;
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

    private static @Nullable EventLoop loopOf(ServerHttpResponse response) {
        while (response instanceof ServerHttpResponseDecorator decorator) {
            response = decorator.getDelegate();
        }
        if (response instanceof AbstractServerHttpResponse servers
                && response.bufferFactory() instanceof NettyDataBufferFactory
                && servers.getNativeResponse() instanceof ChannelOperations<?, ?> connection) {
            // Once the client has left, this is a placeholder that has no loop.
            Channel channel = connection.channel();
            return channel.isRegistered() ? channel.eventLoop() : null;
        }
        return null;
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
