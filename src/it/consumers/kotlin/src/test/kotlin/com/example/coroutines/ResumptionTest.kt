package com.example.coroutines

import dev.offload.Blocking
import dev.offload.support.App
import dev.offload.support.Gate
import dev.offload.support.Meters
import dev.offload.support.Where
import java.net.Socket
import java.net.http.HttpRequest.BodyPublishers
import java.util.concurrent.CompletableFuture
import java.util.concurrent.CyclicBarrier
import java.util.concurrent.Semaphore
import java.util.concurrent.TimeUnit.SECONDS
import kotlin.coroutines.ContinuationInterceptor
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineName
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.emitAll
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.flowOn
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.reactor.awaitSingle
import kotlinx.coroutines.withContext
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource
import org.springframework.boot.SpringBootVersion
import org.springframework.context.annotation.Bean
import org.springframework.context.annotation.Configuration
import org.springframework.core.annotation.Order
import org.springframework.http.ResponseEntity
import org.springframework.http.server.reactive.ServerHttpRequest
import org.springframework.web.bind.annotation.ExceptionHandler
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.PostMapping
import org.springframework.web.bind.annotation.RequestBody
import org.springframework.web.bind.annotation.RestController
import org.springframework.web.bind.annotation.RestControllerAdvice
import org.springframework.web.reactive.function.client.WebClient
import org.springframework.web.reactive.function.client.awaitBody
import org.springframework.web.reactive.function.server.ServerResponse
import org.springframework.web.reactive.function.server.bodyAndAwait
import org.springframework.web.reactive.function.server.bodyValueAndAwait
import org.springframework.web.reactive.function.server.coRouter
import org.springframework.web.server.CoWebExceptionHandler
import org.springframework.web.server.CoWebFilter
import org.springframework.web.server.ServerWebExchange

private suspend fun resumed(): String {
    delay(1)
    return Where.now()
}

private fun rows(): Flow<String> = flow { repeat(3) { emit(resumed() + " ") } }

class ResumptionTest :
    AppTest(
        App.webFlux(Handlers::class.java, Unannotated::class.java, Routes::class.java, Advice::class.java)
            .properties(
                "offload.schedulers.one.max-concurrency=1",
                "offload.schedulers.one.queue-capacity=1",
            )
    ) {
    @Blocking("one")
    @RestController
    class Handlers(private val clientBean: WebClient) {
        private val client = WebClient.create()
        private val signal = CompletableDeferred<Unit>()

        @GetMapping("/delay")
        suspend fun afterDelay() = resumed()

        @GetMapping("/client")
        suspend fun afterClient(request: ServerHttpRequest): String {
            client.get().uri(request.uri.resolve("/loop")).retrieve().toBodilessEntity().awaitSingle()
            return Where.now()
        }

        @GetMapping("/client-bean")
        suspend fun afterClientBean(request: ServerHttpRequest): String {
            clientBean.get().uri(request.uri.resolve("/loop")).retrieve().awaitBody<String>()
            return Where.now()
        }

        @GetMapping("/with-context")
        suspend fun afterWithContext(): String {
            withContext(Dispatchers.IO) { delay(1) }
            return Where.now()
        }

        @GetMapping("/child")
        suspend fun inChild() = coroutineScope { async { resumed() }.await() }

        @GetMapping("/yield")
        suspend fun afterYields(): String {
            repeat(5_000) { yield() }
            return Where.now()
        }

        @GetMapping("/io")
        suspend fun onAnotherDispatcher() = withContext(Dispatchers.IO) { resumed() }

        @GetMapping("/io-flow")
        fun flowOnAnotherDispatcher() = flow { emitAll(rows().flowOn(CoroutineName("inner"))) }.flowOn(Dispatchers.IO)

        @Blocking
        @GetMapping("/parallel")
        suspend fun inParallel(): String = coroutineScope {
            val both = CyclicBarrier(2)
            List(2) { async { both.await(30, SECONDS) } }.awaitAll().sorted().toString()
        }

        @GetMapping("/flow")
        fun flowResult() = rows()

        @GetMapping("/suspend-flow")
        suspend fun suspendFlow(): Flow<String> {
            check(resumed() == Where.on("one"))
            return rows()
        }

        @GetMapping("/entity")
        fun entity() = ResponseEntity.ok(rows())

        @GetMapping("/suspend-entity")
        suspend fun suspendEntity() = ResponseEntity.ok(rows())

        @GetMapping("/flow-on")
        fun afterFlowOn() = rows().flowOn(Dispatchers.IO).map { Where.now() + " " }

        @PostMapping("/upload")
        fun upload(@RequestBody lines: Flow<String>) = lines.map { resumed() + " " }

        @GetMapping("/handled")
        suspend fun handled(): String = throw UnsupportedOperationException()

        @GetMapping("/unhandled")
        suspend fun unhandled(): String = throw NoSuchElementException()

        @GetMapping("/wait")
        suspend fun await(): String {
            suspended.release()
            signal.await()
            return Where.now()
        }

        @GetMapping("/signal")
        suspend fun signal(): String {
            signal.complete(Unit)
            return gate.pass()
        }

        @GetMapping("/forever")
        suspend fun forever(): String =
            try {
                suspended.release()
                awaitCancellation()
            } finally {
                cleanUp.complete(Where.now())
            }

        @GetMapping("/endless")
        fun endless() = flow {
            try {
                suspended.release()
                while (true) emit("x".repeat(1_000))
            } finally {
                streamCleanUp.complete(Where.now())
            }
        }
    }

    @RestController
    class Unannotated {
        @GetMapping("/loop")
        suspend fun loop() = Where.now()

        @GetMapping("/loop-flow")
        fun loopFlow() = flow { emit(Where.now()) }
    }

    @RestControllerAdvice
    class Advice {
        @ExceptionHandler
        suspend fun handle(error: UnsupportedOperationException) = resumed()
    }

    @Configuration
    class Routes {
        @Bean
        fun client() = WebClient.create()

        @Bean
        @Blocking("one")
        fun streams() = coRouter {
            GET("/route/flow") { ServerResponse.ok().bodyAndAwait(rows()) }
            GET("/route/handled") { throw UnsupportedOperationException() }
        }

        @Bean
        @Blocking("one")
        fun filtered() = coRouter {
            context { it.attributes()[CoWebFilter.COROUTINE_CONTEXT_ATTRIBUTE] as CoroutineContext }
            filter { request, next ->
                check(resumed() == Where.on("one"))
                next(request)
            }
            GET("/route/filtered") { ServerResponse.ok().bodyValueAndAwait(resumed()) }
        }

        @Bean
        @Order(-5)
        fun lastResort() =
            object : CoWebExceptionHandler() {
                override suspend fun coHandle(exchange: ServerWebExchange, ex: Throwable) {
                    if (ex !is NoSuchElementException) throw ex
                    exchange.response.headers.set("Dispatcher", "${currentCoroutineContext()[ContinuationInterceptor]}")
                }
            }
    }

    @Test
    fun `runs on the Boot that the build names`() {
        assertThat(SpringBootVersion.getVersion()).isEqualTo(System.getProperty("boot"))
    }

    @ParameterizedTest
    @ValueSource(
        strings =
            [
                "/delay",
                "/client",
                "/client-bean",
                "/with-context",
                "/child",
                "/yield",
                "/handled",
                "/route/handled",
                "/route/filtered",
            ]
    )
    fun `resumes on the scheduler with the request's context`(path: String) {
        assertThat(get(path)).isEqualTo(Where.on("one"))
    }

    @ParameterizedTest
    @ValueSource(strings = ["/flow", "/suspend-flow", "/entity", "/suspend-entity", "/flow-on", "/route/flow"])
    fun `flow resumes on the scheduler with the request's context`(path: String) {
        assertThat(get(path)).isEqualTo("${Where.on("one")} ".repeat(3))
    }

    @Test
    fun `request body is collected on the scheduler`() {
        val request = app.request("/upload", *Where.headers()).POST(BodyPublishers.ofString("a\nb\n"))
        assertThat(app.send(request).body()).isEqualTo("${Where.on("one")} ".repeat(2))
    }

    @Test
    fun `another dispatcher has the context while it works for the request and not afterwards`() = withDeadline {
        assertThat(get("/io")).startsWith("DefaultDispatcher").endsWith("/r-1/fr")
        assertThat(get("/io-flow").trim().split(" ")).hasSize(3).allMatch { it.matches(Regex("Default.*/r-1/fr")) }

        val everyThread = CyclicBarrier(16)
        val later = List(16) { async(Dispatchers.IO) { everyThread.await(30, SECONDS).let { Where.now() } } }
        assertThat(later.awaitAll()).noneMatch { "r-1" in it }
    }

    @Test
    fun `children block side by side`() {
        assertThat(get("/parallel")).isEqualTo("[0, 1]")
    }

    @Test
    fun `code that is not annotated stays off the scheduler`() {
        assertThat(get("/loop")).startsWith("reactor-http")
        assertThat(get("/loop-flow")).startsWith("reactor-http")
        assertThat(app.get("/unhandled").headers().firstValue("Dispatcher")).hasValue("${Dispatchers.Unconfined}")
    }

    @Test
    fun `suspended requests hold no permit and resume past a full queue with their own context`() {
        val waiting =
            List(20) {
                app.getAsync("/wait", "X-Request-Id", "w-$it", "Accept-Language", "de").also { awaitSuspension() }
            }
        Meters.awaitIdle(app)

        val signal = app.getAsync("/signal", *Where.headers())
        gate.awaitArrivals(1)
        gate.open()

        assertThat(signal).succeedsWithin(App.DEADLINE)
        assertThat(waiting.map { it.get(30, SECONDS).body() }).isEqualTo(List(20) { "offload-one/w-$it/de" })
        assertThat(Meters.read(app, "offload.task.rejections")).isZero()
    }

    @Test
    fun `leaving client cancels the coroutine which cleans up on the scheduler`() = leave("/forever", cleanUp)

    @Test
    fun `stream holds no permit while its client does not read and is cancelled when it leaves`() =
        leave("/endless", streamCleanUp)

    private fun leave(path: String, cleanUp: CompletableFuture<String>) {
        Socket("127.0.0.1", app.port()).use {
            val request = "GET $path HTTP/1.1\r\nHost: localhost\r\nX-Request-Id: r-1\r\nAccept-Language: fr\r\n\r\n"
            it.getOutputStream().write(request.toByteArray())
            awaitSuspension()
            Meters.awaitIdle(app)
            assertThat(cleanUp).isNotDone()
        }
        assertThat(cleanUp).succeedsWithin(App.DEADLINE).isEqualTo(Where.on("one"))
    }

    private fun awaitSuspension() {
        assertThat(suspended.tryAcquire(30, SECONDS)).isTrue()
    }

    private companion object {
        val suspended = Semaphore(0)
        val gate = Gate()
        val cleanUp = CompletableFuture<String>()
        val streamCleanUp = CompletableFuture<String>()
    }
}
