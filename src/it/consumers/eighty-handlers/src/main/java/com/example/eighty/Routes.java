package com.example.eighty;

import static org.springframework.web.reactive.function.server.RequestPredicates.GET;
import static org.springframework.web.reactive.function.server.RouterFunctions.route;
import static org.springframework.web.reactive.function.server.ServerResponse.ok;

import dev.offload.Blocking;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerResponse;

/** Calls the helpers in a lambda route. */
@Configuration(proxyBeanMethods = false)
class Routes {

    private final Helpers helpers;

    Routes(Helpers helpers) {
        this.helpers = helpers;
    }

    @Bean
    RouterFunction<ServerResponse> query() {
        return route(GET("/route/query"), _ -> ok().bodyValue(helpers.query()));
    }

    @Bean
    RouterFunction<ServerResponse> fetch() {
        return route(GET("/route/fetch"), _ -> ok().bodyValue(helpers.fetch()));
    }

    @Bean
    RouterFunction<ServerResponse> sleep() {
        return route(GET("/route/sleep"), _ -> ok().bodyValue(helpers.sleep()));
    }

    @Bean
    RouterFunction<ServerResponse> join() {
        return route(GET("/route/join"), _ -> ok().bodyValue(helpers.join()));
    }

    @Bean
    RouterFunction<ServerResponse> lock() {
        return route(GET("/route/lock"), _ -> ok().bodyValue(helpers.lock()));
    }

    @Bean
    RouterFunction<ServerResponse> poll() {
        return route(GET("/route/poll"), _ -> ok().bodyValue(helpers.poll()));
    }

    @Blocking("jdbc")
    @Bean
    RouterFunction<ServerResponse> queryOffloaded() {
        return route(GET("/route/queryOffloaded"), _ -> ok().bodyValue(helpers.query()));
    }

    @Blocking
    @Bean
    RouterFunction<ServerResponse> fetchOffloaded() {
        return route(GET("/route/fetchOffloaded"), _ -> ok().bodyValue(helpers.fetch()));
    }

    @Blocking
    @Bean
    RouterFunction<ServerResponse> sleepOffloaded() {
        return route(GET("/route/sleepOffloaded"), _ -> ok().bodyValue(helpers.sleep()));
    }

    @Blocking
    @Bean
    RouterFunction<ServerResponse> joinOffloaded() {
        return route(GET("/route/joinOffloaded"), _ -> ok().bodyValue(helpers.join()));
    }

    @Blocking
    @Bean
    RouterFunction<ServerResponse> lockOffloaded() {
        return route(GET("/route/lockOffloaded"), _ -> ok().bodyValue(helpers.lock()));
    }

    @Blocking
    @Bean
    RouterFunction<ServerResponse> pollOffloaded() {
        return route(GET("/route/pollOffloaded"), _ -> ok().bodyValue(helpers.poll()));
    }

    @Bean
    RouterFunction<ServerResponse> log() {
        return route(GET("/route/log"), _ -> ok().bodyValue(helpers.log()));
    }

    @Bean
    RouterFunction<ServerResponse> digest() {
        return route(GET("/route/digest"), _ -> ok().bodyValue(helpers.digest()));
    }

    @Bean
    RouterFunction<ServerResponse> identify() {
        return route(GET("/route/identify"), _ -> ok().bodyValue(helpers.identify()));
    }

    @Bean
    RouterFunction<ServerResponse> remote() {
        return route(GET("/route/remote"), _ -> ok().body(helpers.remote(), String.class));
    }
}
