package dev.offload.web;

import dev.offload.hop.Publishers;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.EventLoop;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.http.server.reactive.AbstractServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.Mono;
import reactor.netty.channel.ChannelOperations;

/** The event loop of one Reactor Netty connection. */
final class ReactorNetty extends ServerLoop {

    private static final DataBufferFactory HEAP = new NettyDataBufferFactory(new UnpooledByteBufAllocator(false, true));

    private final EventLoop loop;

    private ReactorNetty(EventLoop loop) {
        this.loop = loop;
    }

    static ServerLoop serving(ServerHttpResponse response) {
        while (response instanceof ServerHttpResponseDecorator decorator) {
            response = decorator.getDelegate();
        }
        return response instanceof AbstractServerHttpResponse servers
                        && response.bufferFactory() instanceof NettyDataBufferFactory
                        && servers.getNativeResponse() instanceof ChannelOperations<?, ?> connection
                ? new ReactorNetty(connection.channel().eventLoop())
                : OTHER;
    }

    /** Lets the loop finish its round of reads first, so that the requests of one round share a worker's wake-up. */
    @Override
    <T> Mono<T> leave(Mono<T> hop) {
        return Publishers.mono(subscriber -> run(loop.inEventLoop(), () -> hop.subscribe(subscriber)));
    }

    /**
     * When a client leaves while another thread is encoding, Spring and Reactor Netty can drop a buffer without
     * releasing it. Heap buffers need no release, and Netty's pools have no cache for a worker thread anyway.
     */
    @Override
    DataBufferFactory buffers(DataBufferFactory servers) {
        return HEAP;
    }

    /**
     * Reactor Netty 1.2 can leave a later request on the connection unanswered if another thread ends a response. A
     * cancellation does not stop the step, as it may have a buffer to release.
     */
    @Override
    Mono<Void> comeBack(Supplier<Mono<Void>> ending) {
        return Publishers.mono(
                subscriber -> run(!loop.inEventLoop(), () -> ending.get().subscribe(subscriber)));
    }

    private void run(boolean asTask, Runnable step) {
        try {
            if (asTask) {
                loop.execute(step);
                return;
            }
        } catch (RejectedExecutionException stopped) {
            // The connection is closed, and the step will find that out.
        }
        step.run();
    }
}
