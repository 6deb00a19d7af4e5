package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Publishers;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.util.concurrent.RejectedExecutionException;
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

    /**
     * If another thread ends a response, Reactor Netty 1.2 can leave a later request on that connection unanswered. 1.4
     * does not, and 1.3 is untested.
     */
    private static final boolean LOSES_REQUESTS = String.valueOf(
                    ChannelOperations.class.getPackage().getImplementationVersion())
            .matches("1\\.[23]\\..*");

    private final EventLoop loop;

    private ReactorNetty(EventLoop loop) {
        this.loop = loop;
    }

    static ServerLoop serving(ServerHttpResponse response) {
        while (response instanceof ServerHttpResponseDecorator decorator) {
            response = decorator.getDelegate();
        }
        if (response instanceof AbstractServerHttpResponse servers
                && response.bufferFactory() instanceof NettyDataBufferFactory
                && servers.getNativeResponse() instanceof ChannelOperations<?, ?> connection) {
            // Once the client has left, this is a stand-in that has no loop.
            Channel channel = connection.channel();
            return channel.isRegistered() ? new ReactorNetty(channel.eventLoop()) : OTHER;
        }
        return OTHER;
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
    static DataBufferFactory heapFor(DataBufferFactory servers) {
        return servers instanceof NettyDataBufferFactory ? HEAP : servers;
    }

    /** A cancellation does not stop the step, as it may have a buffer to release. */
    @Override
    ServerHttpResponse guard(ServerHttpResponse response) {
        return !LOSES_REQUESTS
                ? response
                : LoopResponse.of(
                        response,
                        ending -> Publishers.mono(subscriber ->
                                run(!loop.inEventLoop(), () -> ending.get().subscribe(subscriber))));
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
