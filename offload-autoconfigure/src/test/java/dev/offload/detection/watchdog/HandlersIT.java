package dev.offload.detection.watchdog;

import static dev.offload.detection.watchdog.Stalls.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import ch.qos.logback.classic.Logger;
import com.example.shop.Shop;
import com.example.shop.Store;
import dev.offload.metrics.OffloadEndpoint.HandlerView;
import dev.offload.support.App;
import dev.offload.support.Meters;
import java.util.Comparator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.example.LibraryController;
import org.springframework.web.server.WebFilter;
import reactor.core.scheduler.Schedulers;

/** A stall in each kind of place: the handler that it is charged to, and the fix that its warning gives. */
class HandlersIT {

    private static App app;
    private static Store store;
    private static WatchdogLog log;

    @BeforeAll
    static void start() {
        app = App.webFlux(Shop.class, LibraryController.class, AdvisedFilter.class)
                .start();
        store = app.bean(Store.class);
        log = new WatchdogLog();
        app.get("/ok");
    }

    @AfterAll
    static void stop() {
        log.close();
        app.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /place     | Orders#place      | Annotate the handler Orders#place with @Blocking
            /reorder   | Orders#reorder    | Annotate the handler Orders#reorder with @Blocking
            /list      | Orders#list       | Annotate the handler Orders#list with @Blocking
            /search    | Orders#search     | Annotate the handler Orders#search with @Blocking
            /books     | Books#browse      | Annotate the handler Books#browse with @Blocking
            /games     | Games#browse      | Annotate the handler Games#browse with @Blocking
            /quote     | Quotes#quote      | Annotate the handler Quotes#quote with @Blocking
            /stock     | Shop#stockRoutes  | Annotate the @Bean method Shop#stockRoutes with @Blocking
            /prices    | Shop#priceRoutes  | Annotate the @Bean method Shop#priceRoutes with @Blocking
            /audited   | Audit#filter      | Annotate the filter Audit#filter with @Blocking
            /tenant    | Shop#tenantFilter | Annotate the filter Shop#tenantFilter with @Blocking
            /sell      | Events#sold       | The listener Events#sold runs on the thread that calls it
            /delayed   | Orders#delayed    | This code follows an asynchronous step
            /moved     | Orders#moved      | This code follows an asynchronous step
            /find      | Orders#find       | Annotate the handler Orders#find with @Blocking
            /model     | Orders#model      | Annotate the handler Orders#model with @Blocking
            /annotated | Orders#annotated  | Orders#annotated has @Blocking, but an asynchronous step
            /bypass    | Orders#bypass     | Store#loadOffloaded has @Blocking, but this call did not go through
            """)
    void eachUserOfOneHelperGetsItsOwnEntryAndFix(String path, String handler, String fix) {
        String warning = stall(path, " for " + handler + ".", store::release);

        assertThat(warning).contains("(wait) in Store#load (Store.java:", fix);
        eventually()
                .untilAsserted(
                        () -> assertThat(app.bean(Watchdog.class).report().stalls())
                                .anyMatch(stalls -> stalls.handler().equals(handler)
                                        && stalls.culprit().equals("Store#load")));
        eventually().until(() -> HandlerList.blockedMillis(app, handler) > 0);
        eventually()
                .until(() -> Meters.read(app, "offload.eventloop.blocked", "handler", handler, "cause", "wait") > 0);
        assertThat(HandlerList.of(app))
                .isSortedAccordingTo(
                        Comparator.comparingLong(HandlerView::blockedMillis).reversed());
    }

    @Test
    void handlersThatNeverBlockedAreListedWithTheirScheduler() {
        store.release();
        app.get("/offloaded");

        assertThat(app.get("/actuator/offload").body())
                .contains("{\"handler\":\"Orders#offloaded\",\"scheduler\":\"jdbc\",\"blockedMillis\":0}")
                .contains("{\"handler\":\"Orders#ok\",\"scheduler\":null,\"blockedMillis\":0}")
                .doesNotContain("\"handler\":\"AdvisedFilter#");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /v1/cart  | com.example.shop.v1.CartController#show
            /v1/carts | com.example.shop.v1.CartController#list
            /v2/carts | com.example.shop.v2.CartController#list
            """)
    void controllersWithOneSimpleNameGoByTheirFullNames(String path, String handler) {
        eachUserOfOneHelperGetsItsOwnEntryAndFix(path, handler, "Annotate the handler " + handler + " with");
    }

    @Test
    void workThatAHandlerFunctionDefersIsChargedToItsRoutes() {
        eachUserOfOneHelperGetsItsOwnEntryAndFix("/estimate", "Shop#estimateRoutes", "Annotate the @Bean method");
    }

    @Test
    void controllersWithOneSimpleNameKeepTheirOwnSchedulers() {
        assertThat(HandlerList.of(app))
                .filteredOn(view -> view.handler().endsWith("CartController#show"))
                .extracting(HandlerView::handler, HandlerView::scheduler)
                .containsExactlyInAnyOrder(
                        tuple("com.example.shop.v1.CartController#show", null),
                        tuple("com.example.shop.v2.CartController#show", "jdbc"));
    }

    @Test
    void annotatingTheHandlerMovesTheModelMethodOfAControllerAdvice() {
        store.release();

        assertThat(app.get("/model/offloaded").body()).contains("jdbc");
    }

    @Test
    void workThatAFilterDefersIsToBeWrappedAndIsListedAsUnknown() {
        assertThat(stall("/deferring", "(wait) in Store#loadTenant", store::release))
                .contains("Wrap the call in Offload.call")
                .doesNotContain("Annotate");

        eventually().until(() -> HandlerList.blockedMillis(app, "unknown") > 0);
    }

    @Test
    void aJobThatOutlivesItsRequestIsNotChargedToTheHandler() {
        Watchdog watchdog = app.bean(Watchdog.class);
        app.get("/schedule");
        app.bean(Shop.Events.class).jobDue = true;
        try {
            assertThat(Stalls.inProgress(watchdog, "Store#load", "wait").handler())
                    .isEqualTo("unknown");
        } finally {
            store.release();
            eventually().until(() -> watchdog.report().inProgress().isEmpty());
        }
    }

    @Test
    void aLibrarysHandlerIsNamedWithAFixThatWorks() {
        LibraryController library = app.bean(LibraryController.class);

        assertThat(stall("/library", "for LibraryController#describe.", library.release::release))
                .contains("chain.filter(exchange).subscribeOn(Schedulers.boundedElastic())")
                .doesNotContain("Annotate");

        library.release.release();
        assertThat(app.get("/library/moved").body()).startsWith("boundedElastic-");
    }

    @Test
    void anAppenderThatBlocksIsNamedInPlaceOfTheHandlerThatLogged() {
        Logger logger = (Logger) LoggerFactory.getLogger(Shop.LOGGER);
        Shop.StoreAppender appender = new Shop.StoreAppender(store);
        appender.start();
        logger.addAppender(appender);
        try {
            assertThat(stall("/receipt", "(wait) in com.example.shop.Shop$StoreAppender.", store::release))
                    .contains("AsyncAppender")
                    .doesNotContain("Annotate");
        } finally {
            logger.detachAppender(appender);
        }

        awaitStallOf("Orders#receipt");
        assertThat(HandlerList.blockedMillis(app, "Orders#receipt")).isZero();
    }

    @Test
    void oneStallThatMovesToAnotherMethodHasOneWarning() {
        stall("/twice", " for Orders#twice.", store::release);
        awaitStallOf("Orders#twice");

        assertThat(app.bean(Watchdog.class).report().stalls())
                .filteredOn(stalls -> stalls.handler().equals("Orders#twice"))
                .extracting(WatchdogReport.Stalls::culprit)
                .containsExactly("Store#load");
        assertThat(log.containing("Orders#twice")).hasSize(1);
    }

    @Test
    void searchingTheClassPathOnEveryRequestIsNotWarmUp() {
        eventually().until(() -> {
            app.get("/parse");
            return HandlerList.blockedMillis(app, "Orders#parse") > 0;
        });

        assertThat(log.await("in Orders#parse")).contains("Annotate the handler Orders#parse");
    }

    private static String stall(String path, String inWarning, Runnable release) {
        return log.awaitDuring(app, path, inWarning, release);
    }

    private static void awaitStallOf(String handler) {
        eventually()
                .until(() -> app.bean(Watchdog.class).report().stalls().stream()
                        .anyMatch(stalls -> stalls.handler().equals(handler)));
    }

    static class AdvisedFilter {
        @Bean
        WebFilter moveLibrary() {
            return (exchange, chain) -> exchange.getRequest().getPath().value().equals("/library/moved")
                    ? chain.filter(exchange).subscribeOn(Schedulers.boundedElastic())
                    : chain.filter(exchange);
        }
    }
}
