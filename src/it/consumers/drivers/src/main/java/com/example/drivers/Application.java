package com.example.drivers;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.resource.ClientResources;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Beside Boot's clients, it has Redis clients of its own, each with its own loops. */
@SpringBootApplication
public class Application {

    public static void main(String[] args) {
        ConfigurableApplicationContext context = SpringApplication.run(Application.class, args);
        if (Boolean.getBoolean("restart")) {
            context.stop();
            context.start();
        }
    }

    @Bean(defaultCandidate = false)
    LettuceConnectionFactory eagerFactory(@Value("${redis.port}") int port) {
        LettuceConnectionFactory factory = new LettuceConnectionFactory("127.0.0.1", port);
        factory.setEagerInitialization(true);
        return factory;
    }

    @Bean(defaultCandidate = false)
    LettuceConnectionFactory unusedFactory(@Value("${redis.port}") int port) {
        ClientResources resources = ClientResources.builder()
                .threadFactoryProvider(name -> {
                    System.out.println("The unused factory has a pool: " + name);
                    return Thread.ofPlatform().daemon().factory();
                })
                .build();
        return new LettuceConnectionFactory(
                new RedisStandaloneConfiguration("127.0.0.1", port),
                LettuceClientConfiguration.builder().clientResources(resources).build());
    }

    @Bean
    RedisClient redisClient(@Value("${redis.port}") int port) {
        return RedisClient.create(RedisURI.create("127.0.0.1", port));
    }

    @Bean
    StatefulRedisConnection<String, String> redisConnection(RedisClient client) {
        return client.connect();
    }
}
