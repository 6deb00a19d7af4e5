package com.example.coroutines

import dev.offload.Blocking
import dev.offload.support.App
import dev.offload.support.EntryPointContract.Work
import dev.offload.support.HttpContract
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.single
import org.junit.jupiter.api.Nested
import org.springframework.context.annotation.Bean
import org.springframework.context.annotation.Configuration
import org.springframework.stereotype.Component
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.RequestParam
import org.springframework.web.bind.annotation.RestController
import org.springframework.web.reactive.function.server.ServerRequest
import org.springframework.web.reactive.function.server.ServerResponse
import org.springframework.web.reactive.function.server.bodyValueAndAwait
import org.springframework.web.reactive.function.server.coRouter

/** The work comes after a suspension, so the contract holds for a resumption. */
private suspend fun Work.resumeAndRun(command: String): String {
    delay(1)
    return run(command)
}

private suspend fun Work.respond(request: ServerRequest) =
    ServerResponse.ok().bodyValueAndAwait(resumeAndRun(request.queryParam("command").get()))

class ContractsTest {
    @RestController
    class SuspendController(private val work: Work) {
        @Blocking("contract")
        @GetMapping("/contract")
        suspend fun handle(@RequestParam command: String) = work.resumeAndRun(command)
    }

    @RestController
    class FlowController(private val work: Work) {
        @Blocking("contract")
        @GetMapping("/contract")
        fun handle(@RequestParam command: String) = flow { emit(work.resumeAndRun(command)) }
    }

    @Configuration
    class Routes {
        @Bean
        @Blocking("contract")
        fun routes(work: Work) = coRouter { GET("/contract") { work.respond(it) } }
    }

    @Component
    class Handler(private val work: Work) {
        @Blocking("contract")
        suspend fun handle(request: ServerRequest): ServerResponse = work.respond(request)
    }

    @Configuration
    class PlainRoutes {
        @Bean
        fun routes(handler: Handler) = coRouter { GET("/contract", handler::handle) }
    }

    @Component
    class Service(private val work: Work) {
        @Blocking("contract")
        suspend fun one(command: String) = work.resumeAndRun(command)

        @Blocking("contract")
        fun many(command: String) = flow { emit(work.resumeAndRun(command)) }
    }

    @RestController
    class SuspendCaller(private val service: Service) {
        @GetMapping("/contract")
        suspend fun handle(@RequestParam command: String) = service.one(command)
    }

    @RestController
    class FlowCaller(private val service: Service) {
        @GetMapping("/contract")
        suspend fun handle(@RequestParam command: String) = service.many(command).single()
    }

    abstract class Contract(private vararg val beans: Class<*>) : HttpContract() {
        override fun application(components: Class<*>): App.Builder = App.webFlux(components, *beans)
    }

    /** The handler has started, and may have had an effect. */
    abstract class BeanContract(caller: Class<*>) : Contract(Service::class.java, caller) {
        override fun rejection() = "503 Retry-After=[]"
    }

    @Nested
    inner class SuspendControllerMethod : Contract(SuspendController::class.java)

    @Nested
    inner class FlowControllerMethod : Contract(FlowController::class.java)

    @Nested
    inner class CoRouter : Contract(Routes::class.java)

    @Nested
    inner class HandlerBean : Contract(Handler::class.java, PlainRoutes::class.java)

    @Nested
    inner class SuspendBeanMethod : BeanContract(SuspendCaller::class.java)

    @Nested
    inner class FlowBeanMethod : BeanContract(FlowCaller::class.java)
}
