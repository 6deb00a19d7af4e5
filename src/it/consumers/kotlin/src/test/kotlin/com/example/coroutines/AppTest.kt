package com.example.coroutines

import dev.offload.support.App
import dev.offload.support.Meters
import dev.offload.support.Where
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeout
import org.junit.jupiter.api.AfterAll
import org.junit.jupiter.api.AfterEach
import org.junit.jupiter.api.BeforeAll
import org.junit.jupiter.api.TestInstance

/** Tests that share one application. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class AppTest(private val builder: App.Builder) {
    protected lateinit var app: App

    @BeforeAll
    fun start() {
        app = builder.start()
    }

    @AfterEach
    fun leavesNoPermitTaken() = Meters.awaitIdle(app)

    @AfterAll
    fun stop() = app.close()

    protected fun get(path: String, vararg headers: String): String = app.get(path, *Where.headers(*headers)).body()

    protected inline fun <reified T> bean(): T = app.bean(T::class.java)
}

fun withDeadline(test: suspend CoroutineScope.() -> Unit) = runBlocking { withTimeout(App.DEADLINE.toMillis(), test) }
