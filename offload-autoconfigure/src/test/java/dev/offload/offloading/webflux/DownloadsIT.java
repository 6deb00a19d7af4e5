package dev.offload.offloading.webflux;

import static dev.offload.support.Eventually.eventually;
import static dev.offload.support.Where.headers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.Meters;
import dev.offload.support.RawClient;
import dev.offload.support.Where;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.InputStreamResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Resources, and the recipes in the manual for {@code OutputStream} and {@code InputStream}. */
class DownloadsIT extends ServerTest {
    private static final int SIZE = 5_000_000;
    private static final Set<String> PLACES = ConcurrentHashMap.newKeySet();
    private static final AtomicInteger OPEN = new AtomicInteger();

    @Override
    App.Builder application() {
        return App.webFlux(Handlers.class, Routes.class).properties("offload.schedulers.files.max-concurrency=1");
    }

    @BeforeEach
    void forget() {
        PLACES.clear();
    }

    @AfterEach
    void nothingIsLeftOpen() {
        Meters.awaitIdle(app);
        eventually(() -> assertThat(OPEN).hasValue(0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/resource", "/entity", "/route", "/download"})
    void contentIsProducedOnTheSchedulerWithTheRequestsContext(String path) {
        assertThat(app.send(app.request(path + "?size=" + SIZE, headers()), BodyHandlers.ofByteArray())
                        .body())
                .hasSize(SIZE);

        nothingIsLeftOpen();
        assertThat(PLACES).containsOnly(Where.on("files"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/resource", "/download"})
    void leavingClientEndsTheWork(String path) throws IOException {
        try (RawClient client = new RawClient(app, "GET " + path + "?size=" + Long.MAX_VALUE)) {
            client.readUntil("xxx");
            assertThat(OPEN).hasValue(1);
        }
    }

    @Test
    void rangesAndTheLengthOfOtherResourcesAreAsWithoutTheAnnotation() {
        assertThat(app.get("/bytes").headers().firstValue("Content-Length")).hasValue("6");
        assertThat(app.get("/bytes", "Range", "bytes=1-2").body()).isEqualTo("bc");
    }

    @Test
    void moreDownloadsAndUploadsThanThreadsAllFinish() {
        List<CompletableFuture<HttpResponse<String>>> answers = IntStream.range(0, 8)
                .mapToObj(n -> n % 2 == 0
                        ? app.sendAsync(app.request("/upload").POST(BodyPublishers.ofByteArray(new byte[SIZE])))
                        : app.getAsync("/download?size=" + SIZE))
                .toList();

        assertThat(answers)
                .map(CompletableFuture::join)
                .map(HttpResponse::body)
                .allMatch(body -> body.equals("" + SIZE) || body.length() == SIZE);
    }

    @Test
    void abortedUploadFreesItsThread() throws IOException {
        try (RawClient client = new RawClient(app, "POST /upload", "Content-Length", "100000")) {
            client.send("the start");
            eventually(() -> assertThat(OPEN).hasValue(1));
        }
    }

    private static InputStream content(long size) {
        OPEN.incrementAndGet();
        return new InputStream() {
            private long left = size;

            @Override
            public int read() {
                throw new UnsupportedOperationException();
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                PLACES.add(Where.now());
                int count = (int) Math.min(length, left);
                Arrays.fill(bytes, offset, offset + count, (byte) 'x');
                left -= count;
                return count == 0 ? -1 : count;
            }

            @Override
            public void close() {
                PLACES.add(Where.now());
                OPEN.decrementAndGet();
            }
        };
    }

    @RestController
    static class Handlers {
        @Autowired
        Offload offload;

        @Blocking("files")
        @GetMapping("/resource")
        Resource resource(@RequestParam long size) {
            return new InputStreamResource(content(size));
        }

        @Blocking("files")
        @GetMapping("/entity")
        Mono<ResponseEntity<InputStreamResource>> entity(@RequestParam long size) {
            return Mono.just(ResponseEntity.ok(new InputStreamResource(content(size))));
        }

        @Blocking("files")
        @GetMapping("/bytes")
        Resource bytes() {
            return new ByteArrayResource("abcdef".getBytes(UTF_8));
        }

        @GetMapping("/download")
        Publisher<DataBuffer> download(@RequestParam long size) {
            return DataBufferUtils.outputStreamPublisher(
                    out -> write(size, out),
                    DefaultDataBufferFactory.sharedInstance,
                    offload.on("files").executor(),
                    16 * 1024);
        }

        private static void write(long size, OutputStream out) {
            try (InputStream in = content(size)) {
                in.transferTo(out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Blocking("files")
        @PostMapping("/upload")
        long upload(@RequestBody Flux<DataBuffer> body) throws IOException {
            OPEN.incrementAndGet();
            try (InputStream in = DataBufferUtils.subscriberInputStream(body, 4)) {
                return in.transferTo(OutputStream.nullOutputStream());
            } finally {
                OPEN.decrementAndGet();
            }
        }
    }

    static class Routes {
        @Bean
        @Blocking("files")
        RouterFunction<ServerResponse> routes() {
            return RouterFunctions.route()
                    .GET("/route", request -> ServerResponse.ok().bodyValue(new InputStreamResource(content(SIZE))))
                    .build();
        }
    }
}
