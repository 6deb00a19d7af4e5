package com.example.coroutines

import dev.offload.Blocking
import dev.offload.support.App
import dev.offload.support.Where
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.flow
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.RestController

class MvcTest : AppTest(App.mvc(Handlers::class.java)) {
    @Blocking("jdbc")
    @RestController
    class Handlers {
        @GetMapping("/one")
        suspend fun one() = delay(1).let { Where.now() }

        @GetMapping("/many")
        fun many() = flow { emit(delay(1).let { Where.now() }) }
    }

    @Test
    fun `handlers resume on the scheduler with the request's context`() {
        assertThat(get("/one")).isEqualTo(Where.on("jdbc"))
        assertThat(get("/many")).contains(Where.on("jdbc"))
    }
}
