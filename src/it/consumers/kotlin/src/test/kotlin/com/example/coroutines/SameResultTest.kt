package com.example.coroutines

import dev.offload.Blocking
import dev.offload.support.App
import dev.offload.support.Where
import jakarta.validation.constraints.Min
import java.io.IOException
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineName
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.TimeoutCancellationException
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.flow.single
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.launch
import kotlinx.coroutines.reactor.ReactorContext
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.CsvSource
import org.springframework.http.HttpStatus
import org.springframework.http.ResponseEntity
import org.springframework.stereotype.Component
import org.springframework.web.bind.annotation.ExceptionHandler
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.RequestMapping
import org.springframework.web.bind.annotation.RequestParam
import org.springframework.web.bind.annotation.ResponseStatus
import org.springframework.web.bind.annotation.RestController
import org.springframework.web.server.CoWebFilter
import org.springframework.web.server.CoWebFilterChain
import org.springframework.web.server.ResponseStatusException
import org.springframework.web.server.ServerWebExchange
import reactor.core.publisher.Mono
import reactor.util.context.Context

@JvmInline
value class Name(val text: String)

@JvmInline
value class Count(val value: Int)

private suspend fun inherited(): String {
    delay(1)
    val context = currentCoroutineContext()
    return "${context[CoroutineName]?.name}/${context[ReactorContext]?.context?.getOrDefault("tenant", "")}"
}

private suspend fun callersContext(): CoroutineContext {
    val reactor = currentCoroutineContext()[ReactorContext]?.context ?: Context.empty()
    return Dispatchers.IO + CoroutineName("caller") + ReactorContext(reactor.put("tenant", "acme"))
}

/** The annotation changes the thread, and nothing else. */
class SameResultTest :
    AppTest(
        App.webFlux(
                Annotated::class.java,
                Unannotated::class.java,
                Filter::class.java,
                Service::class.java,
                FinalGreeter::class.java,
            )
            .properties("offload.schedulers.default.max-concurrency=1")
    ) {
    @RestController
    abstract class Handlers {
        @GetMapping("/unit")
        suspend fun unit() = delay(1)

        @GetMapping("/status")
        @ResponseStatus(HttpStatus.ACCEPTED)
        suspend fun status() = delay(1)

        @GetMapping("/null")
        suspend fun nothing(): String? = null

        @GetMapping("/name")
        suspend fun name(@RequestParam name: Name) = Name(name.text + "!")

        @GetMapping("/late-name")
        suspend fun lateName() = Name("late").also { delay(1) }

        @GetMapping("/count")
        suspend fun count(@RequestParam count: Count) = Count(count.value + 1)

        @GetMapping("/default")
        suspend fun withDefault(@RequestParam size: Int = 7) = size

        @GetMapping("/valid")
        suspend fun valid(@RequestParam @Min(1) size: Int) = size

        @GetMapping("/entity")
        suspend fun entity() = ResponseEntity.status(201).header("Kind", "made:").body("body")

        @GetMapping("/mono")
        suspend fun mono() = Mono.just("inner")

        @GetMapping("/missing")
        suspend fun missing(): String = throw ResponseStatusException(HttpStatus.NOT_FOUND)

        @GetMapping("/checked")
        suspend fun checked(): String = throw IOException()

        @GetMapping("/numbers")
        fun numbers() = flowOf(1, 2)

        @GetMapping("/late-numbers")
        suspend fun lateNumbers() = flowOf(1, 2).also { delay(1) }

        @GetMapping("/inherited")
        suspend fun context() = inherited()

        @ExceptionHandler
        fun handle(error: IOException) = ResponseEntity.status(502).body("io")
    }

    @Blocking
    @RestController
    @RequestMapping("/annotated")
    class Annotated : Handlers() {
        @GetMapping("/where")
        suspend fun where() = delay(1).let { Where.now() }
    }

    @RestController
    @RequestMapping("/unannotated")
    class Unannotated : Handlers()

    class Filter : CoWebFilter() {
        override suspend fun filter(exchange: ServerWebExchange, chain: CoWebFilterChain) =
            if ("Filtered" in exchange.request.queryParams) withContext(callersContext()) { chain.filter(exchange) }
            else chain.filter(exchange)
    }

    @Blocking
    @Component
    class Service {
        suspend fun <T> run(block: suspend () -> T): T = block()

        suspend fun status(status: String? = "active") = status

        suspend fun name(name: Name) = Name(name.text + "!")

        suspend fun optionalName(name: Name?) = name

        suspend fun count(count: Count) = Count(count.value + 1)

        suspend fun attempt(block: suspend () -> String?) = runCatching { block() }

        suspend fun mono() = Mono.just("inner")

        fun context() = flow { emit(inherited()) }

        suspend fun lateContext(): Flow<String> = inherited().let { flow { emit(it + " " + inherited()) } }

        fun numbers() = flow { repeat(1_000) { emit(it) } }
    }

    fun interface Greeter {
        suspend fun greet(fail: Boolean): String
    }

    /** Its proxy is the JDK's. */
    class FinalGreeter : Greeter {
        @Blocking
        override suspend fun greet(fail: Boolean) = if (fail) throw IOException() else Where.now()
    }

    @ParameterizedTest
    @CsvSource(
        delimiter = '|',
        textBlock =
            """
            /unit               | 200
            /status             | 202
            /null               | 200
            /name?name=a        | 200 "?a!"?
            /late-name          | 200 "?late"?
            /count?count=1      | 200 2
            /default            | 200 7
            /default?size=2     | 200 2
            /valid?size=0       | 400
            /entity             | 201 made:body
            /mono               | 200 .*inner.*
            /missing            | 404
            /checked            | 502 io
            /numbers            | 200 .1,2.
            /late-numbers       | 200 .1,2.
            /inherited?Filtered | 200 caller/acme""",
    )
    fun `handler answers as it does without the annotation`(path: String, expected: String) {
        fun answer(controller: String) =
            app.get(controller + path).run {
                // The body of an error holds its time and its path.
                val body = if (statusCode() in 400..499) "" else body()
                "${statusCode()} ${headers().firstValue("Kind").orElse("")}$body".trim()
            }
        // How Spring encodes a value class or an inner Mono differs between its releases.
        assertThat(answer("/annotated")).isEqualTo(answer("/unannotated")).matches(expected)
    }

    @Test
    fun `scheduler takes the place of a filter's dispatcher`() {
        assertThat(get("/annotated/where?Filtered")).isEqualTo(Where.on("default"))
    }

    @Test
    fun `arguments and results pass unchanged`() = withDeadline {
        val service = bean<Service>()
        assertThat(service.status()).isEqualTo("active")
        assertThat(service.status(null)).isNull()
        assertThat(service.run<Any> {}).isSameAs(Unit)
        assertThat(service.mono().block()).isEqualTo("inner")
        assertThat(service.numbers().toList()).isEqualTo(List(1_000) { it })
    }

    /** A result may or may not be there before its caller has suspended, so these calls are repeated. */
    @Test
    fun `value classes pass unchanged`() = withDeadline {
        val service = bean<Service>()
        repeat(100) {
            assertThat(service.name(Name("a")).text).isEqualTo("a!")
            assertThat(service.optionalName(Name("a"))?.text).isEqualTo("a")
            assertThat(service.optionalName(null)?.text).isNull()
            assertThat(service.count(Count(1)).value).isEqualTo(2)
            assertThat(service.attempt { "a" }.getOrThrow()).isEqualTo("a")
            assertThat(service.attempt { null }.getOrThrow()).isNull()
            assertThat(service.attempt { delay(1).let { "late" } }.getOrThrow()).isEqualTo("late")
            assertThat(service.attempt { throw IOException() }.exceptionOrNull()).isInstanceOf(IOException::class.java)
        }
    }

    @Test
    fun `checked exceptions are not wrapped by either kind of proxy`() = withDeadline {
        assertThat(bean<Greeter>().greet(false)).startsWith("offload-default")
        repeat(100) {
            assertThat(runCatching { bean<Service>().run { throw IOException() } }.exceptionOrNull())
                .isInstanceOf(IOException::class.java)
            assertThat(runCatching { bean<Greeter>().greet(true) }.exceptionOrNull())
                .isInstanceOf(IOException::class.java)
        }
    }

    @Test
    fun `bean inherits its caller's coroutine context`() = withDeadline {
        val service = bean<Service>()
        withContext(callersContext()) {
            assertThat(service.run { inherited() }).isEqualTo("caller/acme")
            assertThat(service.context().single()).isEqualTo("caller/acme")
            assertThat(service.lateContext().single()).isEqualTo("caller/acme caller/acme")
            assertThat(service.run { Where.now() }).startsWith("offload-default")
            assertThat(Where.now()).startsWith("DefaultDispatcher")
        }
    }

    @Test
    fun `cancelling the caller cancels the function`() = withDeadline {
        val service = bean<Service>()
        val started = CompletableDeferred<Unit>()
        val ended = CompletableDeferred<String>()
        val caller = launch {
            service.attempt {
                try {
                    started.complete(Unit)
                    awaitCancellation()
                } finally {
                    ended.complete(Where.now())
                }
            }
        }
        started.await()
        caller.cancelAndJoin()
        assertThat(ended.await()).startsWith("offload-default")
    }

    @Test
    fun `function's own timeout reaches its caller`() = withDeadline {
        assertThat(runCatching { bean<Service>().run { withTimeout(1) { awaitCancellation() } } }.exceptionOrNull())
            .isInstanceOf(TimeoutCancellationException::class.java)
    }

    @Test
    fun `nested calls need only one permit`() = withDeadline {
        val service = bean<Service>()
        assertThat(service.run { service.run { inherited() } }).isEqualTo("null/")
        assertThat(service.run { runBlocking { service.run { inherited() } } }).isEqualTo("null/")
    }
}
