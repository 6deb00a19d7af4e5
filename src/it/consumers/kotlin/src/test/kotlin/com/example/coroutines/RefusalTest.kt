package com.example.coroutines

import dev.offload.Blocking
import dev.offload.support.App
import dev.offload.support.App.Feature
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.Deferred
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.flow.flowOf
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.Test
import org.springframework.http.ResponseEntity
import org.springframework.stereotype.Component
import org.springframework.transaction.annotation.Transactional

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

        suspend fun fine() = ""
    }

    class Closed {
        @Blocking
        suspend fun load() = ""
    }

    @Test
    fun `start-up lists what cannot work`() {
        assertThatThrownBy { App.webFlux(Functions::class.java, Closed::class.java).with(Feature.JDBC).start() }
            .hasMessageContainingAll(
                "Functions#plain: it returns String",
                "Make it a suspend function, return a Flow,",
                "Functions#deferred: it returns a Deferred",
                "Functions#state: it returns StateFlow",
                "Functions#rows: its result holds a stream",
                "Functions#lateRows: its result holds a stream",
                "Functions#entity: its result holds a stream",
                "Closed#load: it is final",
            )
            .hasMessageNotContaining("#fine")
    }
}
