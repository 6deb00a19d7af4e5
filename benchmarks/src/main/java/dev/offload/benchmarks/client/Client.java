package dev.offload.benchmarks.client;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Sends to one loopback port from one thread, on as many connections as there are exchanges in flight. A load is a
 * script that runs on that thread, so it needs no locks.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Client {

    private static final EventLoopGroup LOOP =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("client", true), NioIoHandler.newFactory());

    private final Deque<Connection> idle = new ArrayDeque<>();
    private final Set<Channel> channels = new HashSet<>();
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();
    private final Bootstrap bootstrap;

    private Client(int port) {
        bootstrap = new Bootstrap()
                .group(LOOP)
                .channel(NioSocketChannel.class)
                .remoteAddress("127.0.0.1", port)
                .handler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channels.add(channel);
                        channel.closeFuture().addListener(closed -> channels.remove(channel));
                        channel.pipeline().addLast(new HttpResponseDecoder(), new Connection(channel, idle));
                    }
                });
    }

    /** Runs a script until it calls {@link #finish} or {@link #fail}, and then closes every connection. */
    public static void run(int port, Duration limit, Consumer<Client> script) {
        Client client = new Client(port);
        client.after(0, () -> script.accept(client));
        try {
            client.done.orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS).join();
        } finally {
            LOOP.submit(() -> List.copyOf(client.channels).forEach(Channel::close))
                    .syncUninterruptibly();
        }
    }

    public void send(Exchange exchange) {
        if (done.isDone()) {
            return;
        }
        Connection connection = idle.poll();
        if (connection != null) {
            connection.send(exchange);
            return;
        }
        ChannelFuture connecting = bootstrap.connect();
        connecting.addListener(result -> {
            if (result.isSuccess()) {
                connecting.channel().pipeline().get(Connection.class).send(exchange);
            } else {
                done.completeExceptionally(result.cause());
            }
        });
    }

    /** Sends a request whose answer must be right. */
    public void expect(Request request, Consumer<Exchange> then) {
        send(new Exchange(request, exchange -> {
            if (!exchange.isRight()) {
                fail("Wrong answer to " + exchange);
            } else if (!done.isDone()) {
                then.accept(exchange);
            }
        }));
    }

    public void after(long nanos, Runnable step) {
        LOOP.schedule(
                () -> {
                    try {
                        if (!done.isDone()) {
                            step.run();
                        }
                    } catch (RuntimeException e) {
                        done.completeExceptionally(e);
                    }
                },
                nanos,
                TimeUnit.NANOSECONDS);
    }

    public void finish() {
        done.complete(true);
    }

    public void fail(String reason) {
        done.completeExceptionally(new IllegalStateException(reason));
    }
}
