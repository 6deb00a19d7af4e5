package dev.offload.web;

import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.EventLoop;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.http.server.reactive.AbstractServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.netty.channel.ChannelOperations;

/** What a response that is made on a worker owes to Reactor Netty. Loaded only where that is on the class path. */
final class ReactorNetty {

    /**
     * When a client leaves while another thread is encoding, Spring and Reactor Netty can drop a buffer without releasing
     * it. These need no release, and Netty's pools have no cache for a worker thread anyway.
     */
    static final DataBufferFactory HEAP_BUFFERS = new NettyDataBufferFactory(new UnpooledByteBufAllocator(false, true));

    private final EventLoop loop;

    private ReactorNetty(EventLoop loop) {
        this.loop = loop;
    }

    /** Returns null if another server made the response. */
    static @Nullable ReactorNetty serving(ServerHttpResponse response) {
        while (response instanceof ServerHttpResponseDecorator decorator) {
            response = decorator.getDelegate();
        }
        return response instanceof AbstractServerHttpResponse servers
                        && response.bufferFactory() instanceof NettyDataBufferFactory
                        && servers.getNativeResponse() instanceof ChannelOperations<?, ?> connection
                ? new ReactorNetty(connection.channel().eventLoop())
                : null;
    }

    /**
     * Subscribes on the connection's loop. Reactor Netty 1.2 can leave a keep-alive connection's later request
     * unanswered if another thread ends a response. A cancellation does not stop it, as it may have a buffer to release.
     */
    Mono<Void> onLoop(Supplier<Mono<Void>> ending) {
        return new Mono<>() {
            @Override
            public void subscribe(CoreSubscriber<? super Void> subscriber) {
                try {
                    if (!loop.inEventLoop()) {
                        loop.execute(() -> ending.get().subscribe(subscriber));
                        return;
                    }
                } catch (RejectedExecutionException stopped) {
                    // The write fails in the ordinary way.
                }
                ending.get().subscribe(subscriber);
            }
        };
    }
}
