package com.example.shop;

import static org.springframework.web.reactive.function.server.RouterFunctions.route;
import static org.springframework.web.reactive.function.server.ServerResponse.ok;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.offload.Blocking;
import java.time.Duration;
import javax.xml.parsers.DocumentBuilderFactory;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.EventListener;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Reaches {@link Store} from every kind of place. */
@Configuration(proxyBeanMethods = false)
@Import({
    Store.class,
    Shop.Orders.class,
    Shop.Books.class,
    Shop.Games.class,
    Shop.Quotes.class,
    Shop.Audit.class,
    Shop.Events.class,
    Shop.Models.class,
    com.example.shop.v1.CartController.class,
    com.example.shop.v2.CartController.class
})
public class Shop {

    public static final String LOGGER = "com.example.shop.receipts";

    @Bean
    RouterFunction<ServerResponse> stockRoutes(Store store) {
        return route().GET("/stock", _ -> ok().bodyValue(store.load())).build();
    }

    @Bean
    RouterFunction<ServerResponse> priceRoutes(Store store) {
        return route().GET("/prices", _ -> store.loadLater().flatMap(ok()::bodyValue))
                .build();
    }

    @Bean
    RouterFunction<ServerResponse> quoteRoutes(Quotes quotes) {
        return route().GET("/quote", quotes::quote).build();
    }

    @Bean
    RouterFunction<ServerResponse> estimateRoutes(Quotes quotes) {
        return route().GET("/estimate", quotes::estimate).build();
    }

    @Bean
    WebFilter deferringFilter(Store store) {
        return (exchange, chain) -> exchange.getRequest().getPath().value().equals("/deferring")
                ? store.loadTenant().then(chain.filter(exchange))
                : chain.filter(exchange);
    }

    @Bean
    WebFilter tenantFilter(Store store) {
        return (exchange, chain) -> loadOn("/tenant", store, exchange, chain);
    }

    private static Mono<Void> loadOn(String path, Store store, ServerWebExchange exchange, WebFilterChain chain) {
        if (exchange.getRequest().getPath().value().equals(path)) {
            store.load();
        }
        return chain.filter(exchange);
    }

    @RestController
    static class Orders {
        private final Store store;

        Orders(Store store) {
            this.store = store;
        }

        @GetMapping({"/ok", "/tenant", "/audited", "/deferring"})
        String ok() {
            return "ok";
        }

        @GetMapping("/place")
        String place() {
            return store.load();
        }

        @GetMapping("/reorder")
        String reorder() {
            return place();
        }

        @GetMapping("/list")
        Mono<String> list() {
            return store.loadLater();
        }

        @GetMapping("/search")
        Mono<String> search() {
            return store.loadLater();
        }

        @GetMapping("/delayed")
        Mono<String> delayed() {
            return Mono.delay(Duration.ofMillis(1)).then(store.loadLater());
        }

        @Blocking
        @GetMapping("/annotated")
        Mono<String> annotated() {
            return Mono.delay(Duration.ofMillis(1)).map(_ -> store.load());
        }

        @GetMapping("/moved")
        Mono<String> moved() {
            return store.loadLater().subscribeOn(Schedulers.parallel());
        }

        @GetMapping("/find")
        String find() {
            return store.load();
        }

        @Blocking
        @GetMapping("/find/{id}")
        String find(@PathVariable("id") String id) {
            return store.load() + id;
        }

        @GetMapping("/model")
        void model() {}

        @Blocking("jdbc")
        @GetMapping("/model/offloaded")
        String modelOffloaded(@ModelAttribute("thread") String thread) {
            return thread;
        }

        @GetMapping("/bypass")
        Mono<String> bypass() {
            return store.loadPastTheProxy();
        }

        @Blocking("jdbc")
        @GetMapping("/offloaded")
        String offloaded() {
            return store.load();
        }

        @GetMapping("/receipt")
        void receipt() {
            LoggerFactory.getLogger(LOGGER).info("Sold");
        }

        @GetMapping("/twice")
        void twice() throws InterruptedException {
            store.load();
            Thread.sleep(1_000);
        }

        @GetMapping("/parse")
        void parse() {
            long start = System.nanoTime();
            while (System.nanoTime() - start < Duration.ofMillis(400).toNanos()) {
                var _ = DocumentBuilderFactory.newInstance();
            }
        }
    }

    abstract static class Shelf {
        private final Store store;

        Shelf(Store store) {
            this.store = store;
        }

        @GetMapping
        String browse() {
            return store.load();
        }
    }

    @RestController
    @RequestMapping("/books")
    static class Books extends Shelf {
        Books(Store store) {
            super(store);
        }
    }

    @RestController
    @RequestMapping("/games")
    static class Games extends Shelf {
        Games(Store store) {
            super(store);
        }
    }

    record Quotes(Store store) {
        Mono<ServerResponse> quote(ServerRequest request) {
            return ok().bodyValue(store.load() + request.path());
        }

        Mono<ServerResponse> estimate(ServerRequest request) {
            return ok().header("Path", request.path()).body(store.loadLater(), String.class);
        }
    }

    @ControllerAdvice
    record Models(Store store) {
        @ModelAttribute("thread")
        String thread(ServerWebExchange exchange) {
            if (exchange.getRequest().getPath().value().startsWith("/model")) {
                store.load();
            }
            return Thread.currentThread().getName();
        }
    }

    record Audit(Store store) implements WebFilter {
        @Override
        public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
            return loadOn("/audited", store, exchange, chain);
        }
    }

    @RestController
    public static class Events {
        public volatile boolean jobDue;
        private final Store store;
        private final Runnable publishSale;

        Events(Store store, ApplicationEventPublisher publisher) {
            this.store = store;
            this.publishSale = () -> publisher.publishEvent(new Sale());
        }

        @GetMapping("/sell")
        Mono<Void> sell() {
            return Mono.fromRunnable(publishSale);
        }

        /** The timer's thread keeps the context of this request. */
        @GetMapping("/schedule")
        void schedule() {
            Flux.interval(Duration.ofMillis(10))
                    .filter(_ -> jobDue)
                    .next()
                    .then(store.loadLater())
                    .contextCapture()
                    .subscribe();
        }

        @EventListener(Sale.class)
        void sold() {
            store.load();
        }

        record Sale() {}
    }

    public static final class StoreAppender extends AppenderBase<ILoggingEvent> {
        private final Store store;

        public StoreAppender(Store store) {
            this.store = store;
        }

        @Override
        protected void append(ILoggingEvent event) {
            store.load();
        }
    }
}
