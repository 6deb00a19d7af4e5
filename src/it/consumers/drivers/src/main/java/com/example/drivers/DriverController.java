package com.example.drivers;

import com.example.common.Upstream;
import io.grpc.ManagedChannel;
import io.lettuce.core.api.StatefulRedisConnection;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.data.mongodb.core.ReactiveMongoTemplate;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.ReactiveStringRedisTemplate;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Each handler stalls after its driver's reply, and returns the name of the thread that it held. */
@RestController
class DriverController {

    private static final int ATTEMPTS = 100;

    private final ReactiveStringRedisTemplate redis;
    private final ReactiveStringRedisTemplate eagerRedis;
    private final StatefulRedisConnection<String, String> lettuce;
    private final DatabaseClient database;
    private final ReactiveMongoTemplate mongo;
    private final ManagedChannel defaultChannel;
    private final ManagedChannel directChannel;

    DriverController(
            ReactiveStringRedisTemplate redis,
            @Qualifier("eagerFactory") LettuceConnectionFactory eagerFactory,
            StatefulRedisConnection<String, String> lettuce,
            DatabaseClient database,
            ReactiveMongoTemplate mongo,
            ManagedChannel defaultChannel,
            ManagedChannel directChannel) {
        this.redis = redis;
        this.eagerRedis = new ReactiveStringRedisTemplate(eagerFactory);
        this.lettuce = lettuce;
        this.database = database;
        this.mongo = mongo;
        this.defaultChannel = defaultChannel;
        this.directChannel = directChannel;
    }

    @GetMapping("/redis")
    Mono<String> redis(int port) {
        return threadOf(redis.hasKey("key")).doOnNext(_ -> Upstream.await(port));
    }

    @GetMapping("/eagerRedis")
    Mono<String> eagerRedis(int port) {
        return threadOf(eagerRedis.hasKey("key")).doOnNext(_ -> Upstream.await(port));
    }

    @GetMapping("/lettuce")
    Mono<String> lettuce(int port) {
        return threadOf(Mono.defer(() -> lettuce.reactive().ping())).doOnNext(_ -> Upstream.await(port));
    }

    @GetMapping("/r2dbc")
    Mono<String> r2dbc(int port) {
        return threadOf(database.sql("select 1").fetch().one()).doOnNext(_ -> Upstream.await(port));
    }

    @GetMapping("/mongo")
    Mono<String> mongo(int port) {
        return threadOf(mongo.executeCommand("{ping: 1}")).doOnNext(_ -> Upstream.await(port));
    }

    @GetMapping("/grpc")
    Mono<String> grpc(int port) {
        return threadOf(GrpcConfiguration.call(directChannel)).doOnNext(_ -> Upstream.await(port));
    }

    @GetMapping("/grpcThreads")
    Mono<String> grpcThreads() {
        return Mono.zip(
                GrpcConfiguration.call(defaultChannel),
                threadOf(GrpcConfiguration.call(defaultChannel)),
                (server, client) -> "server=" + server + " client=" + client);
    }

    /** A reply that comes before the caller has finished subscribing may be delivered on the caller's thread. */
    private static Mono<String> threadOf(Mono<?> query) {
        return query.repeat(ATTEMPTS)
                .map(_ -> Thread.currentThread().getName())
                .filter(thread -> !thread.startsWith("reactor-http-"))
                .next();
    }
}
