package com.example.drivers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import reactor.core.publisher.Mono;
import reactor.netty.resources.LoopResources;

/** A service that answers with its thread's name, a channel with gRPC's defaults, and one that has no executor. */
@Configuration(proxyBeanMethods = false)
class GrpcConfiguration {

    private static final MethodDescriptor<String, String> THREAD = MethodDescriptor.newBuilder(new Text(), new Text())
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("Threads/current")
            .build();

    @Bean(destroyMethod = "shutdownNow")
    Server grpcServer() throws IOException {
        return NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(ServerServiceDefinition.builder("Threads")
                        .addMethod(THREAD, ServerCalls.asyncUnaryCall((_, response) -> {
                            response.onNext(Thread.currentThread().getName());
                            response.onCompleted();
                        }))
                        .build())
                .build()
                .start();
    }

    @Bean(destroyMethod = "shutdownNow")
    ManagedChannel defaultChannel(Server server) {
        return channelTo(server).build();
    }

    @Bean(defaultCandidate = false)
    EventLoopGroup grpcLoops() {
        return LoopResources.create("grpc-own", 1, true).onServer(false);
    }

    @Bean(destroyMethod = "shutdownNow")
    ManagedChannel directChannel(Server server, @Qualifier("grpcLoops") EventLoopGroup loops) {
        return channelTo(server)
                .directExecutor()
                .eventLoopGroup(loops)
                .channelType(NioSocketChannel.class)
                .build();
    }

    private static NettyChannelBuilder channelTo(Server server) {
        return NettyChannelBuilder.forAddress(server.getListenSockets().getFirst())
                .usePlaintext();
    }

    static Mono<String> call(ManagedChannel channel) {
        return Mono.create(sink ->
                ClientCalls.asyncUnaryCall(channel.newCall(THREAD, CallOptions.DEFAULT), "", new StreamObserver<>() {
                    @Override
                    public void onNext(String thread) {
                        sink.success(thread);
                    }

                    @Override
                    public void onError(Throwable error) {
                        sink.error(error);
                    }

                    @Override
                    public void onCompleted() {}
                }));
    }

    private static final class Text implements MethodDescriptor.Marshaller<String> {

        @Override
        public InputStream stream(String value) {
            return new ByteArrayInputStream(value.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream stream) {
            try {
                return new String(stream.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
