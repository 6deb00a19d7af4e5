package dev.offload.offloading.webflux;

import static dev.offload.support.Where.headers;
import static dev.offload.support.Where.now;
import static dev.offload.support.Where.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.web.reactive.function.server.RouterFunctions.route;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.Meters;
import dev.offload.support.RawClient;
import jakarta.validation.Valid;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpEntity;
import org.springframework.http.codec.multipart.FilePart;
import org.springframework.http.codec.multipart.Part;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestPart;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.reactive.function.server.support.ServerRequestWrapper;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class RequestBodyTest extends ServerTest {

    private static final String HERE = on("default");
    private static final String ORDER = "{\"item\":\"tea\"}";

    @Override
    App.Builder application() {
        // With one thread and no queue, a second admission or a handler that waits for its own thread would show.
        return App.webFlux(Orders.class, Handler.class, Routes.class)
                .properties(
                        "offload.schedulers.default.max-concurrency=1",
                        "offload.schedulers.default.queue-capacity=0",
                        "spring.webflux.multipart.max-in-memory-size=1KB");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/plain", "/valid", "/mono", "/blocks", "/entity", "/route", "/route-blocks", "/handler"})
    void lateBodyIsDecodedAndHandledOnTheScheduler(String path) throws IOException {
        assertThat(postLate(path, "application/json", ORDER)).endsWith(HERE + " " + HERE);
    }

    @Test
    void lateBodyOfARequestThatAFilterWrappedIsHandledOnTheScheduler() throws IOException {
        assertThat(postLate("/wrapped", "application/json", ORDER)).endsWith(" " + HERE);
    }

    @Test
    void lateFormIsBoundOnTheScheduler() throws IOException {
        assertThat(postLate("/form", "application/x-www-form-urlencoded", "item=tea"))
                .endsWith(HERE + " " + HERE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/part", "/file", "/parts", "/route-parts", "/route-multipart"})
    void partThatWentToDiskIsReadOnTheScheduler(String path) throws IOException {
        String body = "--b\r\nContent-Disposition: form-data; name=\"order\"; filename=\"order.json\"\r\n"
                + "Content-Type: application/json\r\n\r\n" + " ".repeat(5_000) + ORDER + "\r\n--b--\r\n";

        assertThat(postLate(path, "multipart/form-data; boundary=b", body)).endsWith(HERE + " " + HERE);
    }

    @Test
    void malformedLateBodyIsA400() throws IOException {
        assertThat(postLate("/plain", "application/json", "{nope")).startsWith("HTTP/1.1 400");
    }

    @Test
    void fatalErrorAfterALateBodyIsA500() throws IOException {
        assertThat(postLate("/fatal", "application/json", ORDER)).startsWith("HTTP/1.1 500");
    }

    @Test
    void millionRowsAreUploadedAndEachIsHandledOnTheScheduler() {
        byte[] thousand = (ORDER + "\n").repeat(1_000).getBytes(StandardCharsets.UTF_8);
        List<InputStream> chunks = Stream.<InputStream>generate(() -> new ByteArrayInputStream(thousand))
                .limit(1_000)
                .toList();
        Meters.awaitIdle(app);

        String rows = app.send(app.request("/rows", headers("Content-Type", "application/x-ndjson"))
                        .POST(BodyPublishers.ofInputStream(
                                () -> new SequenceInputStream(Collections.enumeration(chunks)))))
                .body();

        assertThat(rows).isEqualTo("1000000");
    }

    @Test
    void handlerMayReadItsBodyAsAnInputStream() {
        Meters.awaitIdle(app);

        String length = app.send(app.request("/input").POST(BodyPublishers.ofByteArray(new byte[20_000_000])))
                .body();

        assertThat(length).isEqualTo("20000000");
    }

    /** The server asks for the body only once the handler is waiting for it. */
    private String postLate(String path, String type, String body) throws IOException {
        Meters.awaitIdle(app);
        String length = String.valueOf(body.length());
        try (RawClient client = new RawClient(
                app,
                "POST " + path,
                headers("Content-Type", type, "Content-Length", length, "Expect", "100-continue"))) {
            client.readUntil("100 Continue\r\n");
            client.readUntil("\r\n\r\n");
            client.send(body);
            return client.readAll();
        }
    }

    static class Order {
        final String decodedOn = now();

        @JsonCreator
        Order(@JsonProperty("item") String item) {}

        String handled() {
            return decodedOn + " " + now();
        }
    }

    static Mono<String> read(Part part) {
        String receivedOn = now();
        return DataBufferUtils.join(part.content()).map(content -> {
            DataBufferUtils.release(content);
            return receivedOn + " " + now();
        });
    }

    static Mono<ServerResponse> ok(String text) {
        return ServerResponse.ok().bodyValue(text);
    }

    @Blocking
    @RestController
    static class Orders {
        @PostMapping("/plain")
        String plain(@RequestBody Order order) {
            return order.handled();
        }

        @PostMapping("/valid")
        String valid(@RequestBody @Valid Order order) {
            return order.handled();
        }

        @PostMapping("/mono")
        Mono<String> mono(@RequestBody Mono<Order> order) {
            return order.map(Order::handled);
        }

        @PostMapping("/blocks")
        String blocks(@RequestBody Mono<Order> order) {
            return order.block(App.DEADLINE).handled();
        }

        @PostMapping("/entity")
        String entity(HttpEntity<Order> order) {
            return order.getBody().handled();
        }

        @PostMapping("/form")
        String form(Order order) {
            return order.handled();
        }

        @PostMapping("/part")
        String part(@RequestPart Order order) {
            return order.handled();
        }

        @PostMapping("/file")
        Mono<String> file(@RequestPart FilePart order) {
            return read(order);
        }

        @PostMapping("/parts")
        Mono<String> parts(@RequestBody Flux<Part> parts) {
            return parts.concatMap(RequestBodyTest::read).single();
        }

        @PostMapping("/fatal")
        String fatal(@RequestBody Order order) {
            throw new NoClassDefFoundError("gone");
        }

        @PostMapping("/rows")
        Mono<Long> rows(@RequestBody Flux<Map<String, String>> rows) {
            return rows.filter(row -> Thread.currentThread().getName().startsWith("offload-default-"))
                    .count();
        }

        @PostMapping("/input")
        long input(ServerHttpRequest request) throws IOException {
            try (InputStream body = DataBufferUtils.subscriberInputStream(request.getBody(), 4)) {
                return body.transferTo(OutputStream.nullOutputStream());
            }
        }
    }

    static class Handler {
        @Blocking
        Mono<ServerResponse> place(ServerRequest request) {
            return request.bodyToMono(Order.class).map(Order::handled).flatMap(RequestBodyTest::ok);
        }
    }

    static class Routes {
        @Bean
        @Blocking
        RouterFunction<ServerResponse> annotated() {
            return route().POST(
                            "/route",
                            request -> request.bodyToMono(Order.class)
                                    .map(Order::handled)
                                    .flatMap(RequestBodyTest::ok))
                    .POST(
                            "/route-blocks",
                            request -> ok(request.bodyToMono(Order.class)
                                    .block(App.DEADLINE)
                                    .handled()))
                    .POST(
                            "/route-parts",
                            request -> request.bodyToFlux(Part.class)
                                    .concatMap(RequestBodyTest::read)
                                    .single()
                                    .flatMap(RequestBodyTest::ok))
                    .POST(
                            "/route-multipart",
                            request -> request.multipartData()
                                    .flatMap(parts -> read(parts.getFirst("order")))
                                    .flatMap(RequestBodyTest::ok))
                    .build();
        }

        @Bean
        RouterFunction<ServerResponse> plain(Handler handler) {
            return route().POST("/handler", handler::place)
                    .POST("/wrapped", request -> handler.place(new ServerRequestWrapper(request) {}))
                    .build();
        }
    }
}
