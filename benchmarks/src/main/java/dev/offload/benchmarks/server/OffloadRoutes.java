package dev.offload.benchmarks.server;

import dev.offload.Blocking;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

/** Routes with the annotation on the {@code @Bean} method, and on the handler. */
@Configuration(proxyBeanMethods = false)
@Import(OffloadRoutes.Handler.class)
class OffloadRoutes {

    @Bean
    @Blocking
    RouterFunction<ServerResponse> beanRoutes() {
        return RouterFunctions.route()
                .GET("/offload/route-bean", request -> Work.respond(Work.item()))
                .POST("/offload/route-echo", request -> Work.body(request).flatMap(Work::respond))
                .build();
    }

    @Bean
    RouterFunction<ServerResponse> methodRoutes(Handler handler) {
        return RouterFunctions.route()
                .GET("/offload/route-method", handler::item)
                .build();
    }

    static class Handler {

        @Blocking
        public Mono<ServerResponse> item(ServerRequest request) {
            return Work.respond(Work.item());
        }
    }
}
