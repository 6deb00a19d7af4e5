package com.example.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.EntryPointContract.Work;
import dev.offload.support.HttpContract;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.filter.factory.AbstractGatewayFilterFactory;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.cloud.gateway.route.builder.RouteLocatorBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;

/** Each filter does the work and adds the result to the request, and the server behind the gateway answers with it. */
class GatewayFiltersTest {
    private static final String ROUTE = "spring.cloud.gateway.server.webflux.routes[0].";

    private static final LoopResources LOOPS = LoopResources.create("upstream");
    private static DisposableServer upstream;

    @BeforeAll
    static void start() {
        upstream = HttpServer.create()
                // Closing an application ends the shared loops.
                .runOn(LOOPS)
                .host("127.0.0.1")
                .handle((request, response) ->
                        response.sendString(Mono.just(request.requestHeaders().get("Result"))))
                .bindNow();
    }

    @AfterAll
    static void stop() {
        upstream.disposeNow();
    }

    private static App.Builder gateway(Class<?> work, Class<?> filter, String... properties) {
        return App.webFlux(work, filter, Behind.class).properties(properties);
    }

    private static String[] route() {
        return new String[] {
            ROUTE + "id=all", ROUTE + "uri=http://127.0.0.1:" + upstream.port(), ROUTE + "predicates[0]=Path=/**"
        };
    }

    private static Mono<Void> work(Work work, ServerWebExchange exchange, GatewayFilterChain chain) {
        String result = work.run(exchange.getRequest().getQueryParams().getFirst("command"));
        return chain.filter(exchange.mutate()
                .request(request -> request.header("Result", result))
                .build());
    }

    /** Fails the request unless the chain has gone on from an event loop, in the declared order. */
    static class Behind implements GlobalFilter, Ordered {
        @Override
        public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
            assertThat(Thread.currentThread().getName()).startsWith("reactor-http-");
            assertThat(exchange.getRequest().getHeaders().getFirst("Result")).isNotNull();
            return chain.filter(exchange);
        }

        @Override
        public int getOrder() {
            return 100;
        }
    }

    @Blocking("contract")
    static class Global implements GlobalFilter, Ordered {
        @Autowired
        Work work;

        @Override
        public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
            return work(work, exchange, chain);
        }

        @Override
        public int getOrder() {
            return 0;
        }
    }

    static class GlobalBean {
        @Bean
        @Blocking("contract")
        GlobalFilter working(Work work) {
            return new First(work);
        }

        record First(Work work) implements GlobalFilter, Ordered {
            @Override
            public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
                return GatewayFiltersTest.work(work, exchange, chain);
            }

            @Override
            public int getOrder() {
                return 0;
            }
        }
    }

    static class WorkGatewayFilterFactory extends AbstractGatewayFilterFactory<Object> {
        @Autowired
        Work work;

        @Blocking("contract")
        @Override
        public GatewayFilter apply(Object config) {
            return (exchange, chain) -> work(work, exchange, chain);
        }
    }

    static class InCode {
        @Bean
        RouteLocator routes(RouteLocatorBuilder routes, WorkGatewayFilterFactory factory) {
            Consumer<Object> defaults = config -> {};
            return routes.routes()
                    .route(route -> route.alwaysTrue()
                            .filters(filters -> filters.filter(factory.apply(defaults)))
                            .uri("http://127.0.0.1:" + upstream.port()))
                    .build();
        }
    }

    @Nested
    class GlobalFilterClass extends HttpContract {
        @Override
        protected App.Builder application(Class<?> components) {
            return gateway(components, Global.class, route());
        }
    }

    @Nested
    class GlobalFilterBeanMethod extends HttpContract {
        @Override
        protected App.Builder application(Class<?> components) {
            return gateway(components, GlobalBean.class, route());
        }
    }

    @Nested
    class FactoryInProperties extends HttpContract {
        @Override
        protected App.Builder application(Class<?> components) {
            return gateway(components, WorkGatewayFilterFactory.class, route()).properties(ROUTE + "filters[0]=Work");
        }
    }

    @Nested
    class FactoryInCode extends HttpContract {
        @Override
        protected App.Builder application(Class<?> components) {
            return App.webFlux(components, WorkGatewayFilterFactory.class, InCode.class, Behind.class);
        }
    }
}
