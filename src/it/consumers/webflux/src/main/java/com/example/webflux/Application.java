package com.example.webflux;

import com.example.common.Archive;
import com.example.common.Where;
import dev.offload.Blocking;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;

@SpringBootApplication
@Import(Archive.class)
public class Application {

    public static void main(String[] args) {
        SpringApplication.run(Application.class, args);
    }

    @Bean
    @Blocking("files")
    RouterFunction<ServerResponse> routes() {
        return RouterFunctions.route()
                .GET("/route", request -> ServerResponse.ok().bodyValue(Where.now()))
                .build();
    }
}
