package dev.offload.autoconfigure;

import dev.offload.detection.watchdog.NettyLoops;
import dev.offload.detection.watchdog.Watchdog;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.EventLoopGroupProvider;
import io.lettuce.core.resource.Transports;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.unix.DomainSocketAddress;
import java.net.SocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Registers a Lettuce client's loops with the watchdog on its first connection. Asking sooner would create them. */
final class LettuceLoopsListener implements RedisConnectionStateListener {

    private final AbstractRedisClient client;
    private final Watchdog watchdog;
    private final AtomicBoolean connected = new AtomicBoolean();

    LettuceLoopsListener(AbstractRedisClient client, Watchdog watchdog) {
        this.client = client;
        this.watchdog = watchdog;
    }

    @Override
    public void onRedisConnected(RedisChannelHandler<?, ?> connection, SocketAddress address) {
        connected(address instanceof DomainSocketAddress);
    }

    void connected(boolean domainSocket) {
        if (connected.compareAndSet(false, true)) {
            client.removeListener(this);
            watch(client.getResources().eventLoopGroupProvider(), domainSocket);
        }
    }

    /**
     * Lettuce's own provider counts references to a group. A connected client holds one, so releasing ours ends
     * nothing. Another provider might create a group for each call, or shut it down on any release.
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void watch(EventLoopGroupProvider provider, boolean domainSocket) {
        if (watchdog.isEnabled() && provider.getClass() == DefaultEventLoopGroupProvider.class) {
            Class<? extends EventLoopGroup> type = domainSocket
                    ? Transports.NativeTransports.eventLoopGroupClass(true)
                    : Transports.eventLoopGroupClass();
            EventLoopGroup group = provider.allocate(type);
            watchdog.watch(new NettyLoops(group));
            provider.release(group, 0, 0, TimeUnit.SECONDS);
        }
    }
}
