package dev.offload.detection.watchdog;

import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Netty group, on any transport. */
public record NettyLoops(EventLoopGroup group) implements LoopGroup {

    /** The group that serves {@code channel}. */
    public static NettyLoops of(Channel channel) {
        EventLoop loop = channel.eventLoop();
        return new NettyLoops(Objects.requireNonNullElse(loop.parent(), loop));
    }

    @Override
    public @Nullable Loop loopOf(Thread thread) {
        for (EventExecutor executor : group) {
            if (executor.inEventLoop(thread)) {
                return new NettyLoop(executor, thread);
            }
        }
        return null;
    }

    @Override
    public boolean isClosed() {
        return group.isShuttingDown();
    }

    // Bootstrapping a record's generated equals and hashCode would add several milliseconds to the server's start.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NettyLoops loops && group.equals(loops.group);
    }

    @Override
    public int hashCode() {
        return group.hashCode();
    }

    private record NettyLoop(EventExecutor executor, Thread thread) implements Loop {

        @Override
        public void execute(Runnable task) {
            executor.execute(task);
        }

        @Override
        public boolean isOpen() {
            // A task would restart the quiet period of a loop that shuts down, and the thread of a suspended one.
            return !executor.isShuttingDown() && executor.inEventLoop(thread);
        }
    }
}
