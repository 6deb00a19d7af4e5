package com.example.coroutines

import dev.offload.Blocking
import dev.offload.autoconfigure.MethodsAutoConfiguration
import dev.offload.autoconfigure.SchedulersAutoConfiguration
import dev.offload.support.App
import dev.offload.support.App.Feature
import dev.offload.support.Fork
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.Deferred
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.flow.flowOf
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.condition.EnabledIfSystemProperty
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource
import org.springframework.boot.autoconfigure.ImportAutoConfiguration
import org.springframework.context.annotation.AnnotationConfigApplicationContext
import org.springframework.context.annotation.Bean
import org.springframework.context.annotation.Configuration
import org.springframework.http.ResponseEntity
import org.springframework.stereotype.Component
import org.springframework.transaction.annotation.Transactional
import org.springframework.web.reactive.function.server.CoRouterFunctionDsl
import org.springframework.web.reactive.function.server.buildAndAwait
import org.springframework.web.reactive.function.server.coRouter
import org.springframework.web.server.CoWebFilter
import org.springframework.web.server.CoWebFilterChain
import org.springframework.web.server.ServerWebExchange

private fun CoRouterFunctionDsl.ping() = GET("/ping") { ok().buildAndAwait() }

private fun CoRouterFunctionDsl.recover() {
    ping()
    onError<IllegalStateException> { _, _ -> ok().buildAndAwait() }
}

class RefusalTest {
    @Blocking
    @Component
    class Functions {
        fun plain() = ""

        fun deferred(): Deferred<String> = CompletableDeferred("")

        fun state(): StateFlow<String> = MutableStateFlow("")

        @Transactional
        fun rows() = flowOf("")

        @Transactional
        suspend fun lateRows() = flowOf("")

        @Transactional
        suspend fun entity() = ResponseEntity.ok(flowOf(""))

        @Transactional
        suspend fun stream() = listOf("").stream()

        suspend fun fine() = ""
    }

    @Component
    class Filter : CoWebFilter() {
        @Blocking
        override suspend fun filter(exchange: ServerWebExchange, chain: CoWebFilterChain) = chain.filter(exchange)
    }

    class Closed {
        @Blocking
        suspend fun load() = ""
    }

    @Component
    @ImportAutoConfiguration(SchedulersAutoConfiguration::class, MethodsAutoConfiguration::class)
    class Incomplete {
        @Blocking
        suspend fun load() = ""

        companion object {
            @JvmStatic
            fun main(arguments: Array<String>) = AnnotationConfigApplicationContext(Incomplete::class.java).close()
        }
    }

    @Configuration
    class Routes {
        @Bean
        @Blocking
        fun nested() = coRouter {
            "/a".nest {
                ping()
                filter { request, next -> next(request) }
            }
        }

        @Bean
        @Blocking
        fun extended() = coRouter { recover() }

        @Bean
        @Blocking
        fun fine() = coRouter { ping() }

        @Bean
        fun fineWithoutAnnotation() = coRouter { recover() }
    }

    @Test
    fun `start-up lists what cannot work`() {
        val application =
            App.webFlux(Functions::class.java, Closed::class.java, Routes::class.java, Filter::class.java)
                .with(Feature.JDBC)

        assertThatThrownBy { application.start() }
            .hasMessageContainingAll(
                "Functions#plain: it returns String",
                "Make it a suspend function, return a Flow,",
                "Functions#deferred: it returns a Deferred",
                "Functions#state: it returns StateFlow",
                "Functions#rows: its result holds a stream",
                "Functions#lateRows: its result holds a stream",
                "Functions#entity: its result holds a stream",
                "Routes#nested: its coRouter has a filter",
                "Routes#extended: its coRouter has a filter or an onError block",
                "Functions#stream: its result holds a stream",
                "Filter#filter: it takes a CoWebFilterChain",
                "Closed#load: it is final",
            )
            .hasMessageNotContaining("#fine")
    }

    @ParameterizedTest
    @EnabledIfSystemProperty(named = "boot", matches = "3.*", disabledReason = "Each case starts a JVM")
    @ValueSource(strings = ["kotlinx-coroutines-reactor", "kotlin-reflect"])
    fun `start-up names the libraries that a suspend function needs`(library: String) {
        Fork.of(Incomplete::class.java).without(library).start().use {
            assertThat(it.awaitExit()).isNotZero()
            assertThat(it.output()).contains("Add kotlinx-coroutines-reactor and kotlin-reflect.")
        }
    }
}
