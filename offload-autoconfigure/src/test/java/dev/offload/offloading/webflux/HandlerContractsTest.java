package dev.offload.offloading.webflux;

import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.EntryPointContract.Work;
import dev.offload.support.HttpContract;
import org.junit.jupiter.api.Nested;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

class HandlerContractsTest {
    @RestController
    static class PlainController {
        @Autowired
        Work work;

        @Blocking("contract")
        @GetMapping("/contract")
        String handle(@RequestParam String command) {
            return work.run(command);
        }
    }

    static class Routes {
        @Bean
        @Blocking("contract")
        RouterFunction<ServerResponse> routes(Work work) {
            return RouterFunctions.route()
                    .GET(
                            "/contract",
                            request -> ServerResponse.ok()
                                    .bodyValue(work.run(
                                            request.queryParam("command").orElseThrow())))
                    .build();
        }
    }

    static class Service {
        @Autowired
        Work work;

        @Blocking("contract")
        Mono<String> run(String command) {
            return Mono.just(work.run(command));
        }
    }

    @RestController
    static class PlainCaller {
        @Autowired
        Service service;

        @GetMapping("/contract")
        Mono<String> handle(@RequestParam String command) {
            return service.run(command);
        }
    }

    @Nested
    class ControllerMethod extends HttpContract {
        @Override
        protected App.Builder application(Class<?> components) {
            return App.webFlux(components, PlainController.class);
        }
    }

    @Nested
    class Route extends HttpContract {
        @Override
        protected App.Builder application(Class<?> components) {
            return App.webFlux(components, Routes.class);
        }
    }

    @Nested
    class BeanMethod extends HttpContract {
        @Override
        protected App.Builder application(Class<?> components) {
            return App.webFlux(components, Service.class, PlainCaller.class);
        }

        /** The handler has started, and may have had an effect. */
        @Override
        protected String rejection() {
            return "503 Retry-After=[]";
        }
    }
}
