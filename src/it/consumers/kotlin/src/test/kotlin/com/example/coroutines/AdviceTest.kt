@file:Suppress("DEPRECATION") // NoOpPasswordEncoder

package com.example.coroutines

import dev.offload.Blocking
import dev.offload.NonBlocking
import dev.offload.support.App
import dev.offload.support.App.Feature
import dev.offload.support.Meters
import dev.offload.support.Where
import io.r2dbc.h2.H2ConnectionFactory
import java.util.Base64
import java.util.concurrent.LinkedBlockingQueue
import java.util.concurrent.atomic.AtomicInteger
import javax.sql.DataSource
import kotlin.coroutines.Continuation
import kotlin.coroutines.resume
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineName
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.launch
import kotlinx.coroutines.reactor.awaitSingle
import kotlinx.coroutines.suspendCancellableCoroutine
import kotlinx.coroutines.withContext
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.BeforeEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource
import org.springframework.cache.annotation.Cacheable
import org.springframework.cache.annotation.EnableCaching
import org.springframework.cache.concurrent.ConcurrentMapCacheManager
import org.springframework.context.annotation.Bean
import org.springframework.context.annotation.Configuration
import org.springframework.context.annotation.Primary
import org.springframework.jdbc.core.JdbcTemplate
import org.springframework.jdbc.support.JdbcTransactionManager
import org.springframework.r2dbc.connection.R2dbcTransactionManager
import org.springframework.security.access.prepost.PostAuthorize
import org.springframework.security.access.prepost.PreAuthorize
import org.springframework.security.config.annotation.method.configuration.EnableReactiveMethodSecurity
import org.springframework.security.core.context.SecurityContextHolder
import org.springframework.security.core.userdetails.MapReactiveUserDetailsService
import org.springframework.security.core.userdetails.User
import org.springframework.security.crypto.password.NoOpPasswordEncoder
import org.springframework.stereotype.Component
import org.springframework.transaction.annotation.Propagation
import org.springframework.transaction.annotation.Transactional
import org.springframework.transaction.reactive.TransactionSynchronizationManager
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.RequestParam
import org.springframework.web.bind.annotation.RestController

private suspend fun whoAndWhere(): String {
    delay(1)
    return "${SecurityContextHolder.getContext().authentication?.name} ${Where.now()}"
}

class AdviceTest :
    AppTest(
        App.webFlux(Setup::class.java, Handlers::class.java, Service::class.java, Audit::class.java)
            .with(Feature.SECURITY, Feature.JDBC)
    ) {
    @Configuration
    @EnableCaching
    @EnableReactiveMethodSecurity
    class Setup {
        @Bean
        fun users() =
            MapReactiveUserDetailsService(
                User.withUsername("ann").password("secret").roles("ADMIN").build(),
                User.withUsername("bob").password("secret").roles("USER").build(),
            )

        /** The default one would replace each password by a slow hash. */
        @Bean
        fun passwords() = NoOpPasswordEncoder.getInstance()

        @Bean
        fun caches() = ConcurrentMapCacheManager()

        @Bean
        @Primary
        fun blocking(database: DataSource) = JdbcTransactionManager(database)

        @Bean
        fun reactive() = R2dbcTransactionManager(H2ConnectionFactory.inMemory("reactive"))
    }

    @Blocking
    @RestController
    class Handlers(private val service: Service, private val jdbc: JdbcTemplate) {
        private val listeners = LinkedBlockingQueue<Continuation<Unit>>()

        @GetMapping("/before")
        @PreAuthorize("hasRole('ADMIN')")
        suspend fun before() = whoAndWhere()

        @GetMapping("/after")
        @PostAuthorize("returnObject.startsWith('ann')")
        suspend fun after() = whoAndWhere()

        @GetMapping("/flow")
        @PreAuthorize("hasRole('ADMIN')")
        fun stream() = flow { emit(whoAndWhere()) }

        @GetMapping("/suspend-flow")
        @PreAuthorize("hasRole('ADMIN')")
        suspend fun lateStream(): Flow<String> = flow { emit(whoAndWhere()) }

        @GetMapping("/bean")
        suspend fun bean() = service.secured()

        @GetMapping("/plain")
        suspend fun plain() = delay(1).let { service.plainSecured() }

        @NonBlocking
        @GetMapping("/listen")
        suspend fun listen() = awaitAnnouncement()

        @NonBlocking
        @GetMapping("/listen-flow")
        fun listenToFlow() = flow { emit(awaitAnnouncement()) }

        private suspend fun awaitAnnouncement(): String {
            suspendCancellableCoroutine { listeners.add(it) }
            return "${SecurityContextHolder.getContext().authentication?.name} ${Where.now()}"
        }

        @GetMapping("/announce")
        suspend fun announce() = listeners.take().resume(Unit)

        @Transactional
        @GetMapping("/insert")
        suspend fun insert(@RequestParam fail: Boolean) {
            jdbc.update("insert into notes values ('before')")
            delay(1)
            jdbc.update("insert into notes values ('after')")
            check(!fail)
        }
    }

    @Blocking
    @Component
    class Service {
        private val loads = AtomicInteger()

        @PreAuthorize("hasRole('ADMIN')")
        suspend fun secured() = whoAndWhere()

        @NonBlocking
        @PreAuthorize("hasRole('ADMIN')")
        fun plainSecured() = "${SecurityContextHolder.getContext().authentication?.name} ${Where.now()}"

        @PreAuthorize("permitAll()")
        suspend fun securedName() = Name(currentCoroutineContext()[CoroutineName]?.name.orEmpty())

        @Cacheable("plain")
        suspend fun cached(key: String) = "${loads.incrementAndGet()} ${whoAndWhere()}"

        @Cacheable("sync", sync = true)
        suspend fun cachedOnce(key: String) = "${loads.incrementAndGet()} ${whoAndWhere()}"

        @Transactional
        suspend fun inTransaction(block: suspend () -> Unit) = block()

        @Transactional("reactive")
        suspend fun inReactiveTransaction(): String {
            delay(1)
            val active = TransactionSynchronizationManager.forCurrentTransaction().awaitSingle().isActualTransactionActive
            return "$active ${Where.now()}"
        }
    }

    @Blocking("jdbc")
    @Component
    class Audit(private val jdbc: JdbcTemplate) {
        suspend fun joining() = insert("joined")

        @Transactional(propagation = Propagation.REQUIRES_NEW)
        suspend fun apart() = insert("apart")

        private suspend fun insert(note: String) {
            delay(1)
            jdbc.update("insert into notes values (?)", note)
        }
    }

    private val jdbc
        get() = bean<JdbcTemplate>()

    private fun notes() = jdbc.queryForList("select text from notes", String::class.java)

    private fun login(user: String) =
        arrayOf("Authorization", "Basic " + Base64.getEncoder().encodeToString("$user:secret".toByteArray()))

    @BeforeEach
    fun emptyTable() = jdbc.execute("drop table if exists notes; create table notes (text varchar)")

    @ParameterizedTest
    @ValueSource(strings = ["/before", "/after", "/flow", "/suspend-flow", "/bean", "/plain"])
    fun `reactive method security decides and the function has its user`(path: String) {
        assertThat(get(path, *login("ann"))).isEqualTo("ann ${Where.on("default")}")
        assertThat(app.get(path, *login("bob")).statusCode()).isEqualTo(403)
    }

    @ParameterizedTest
    @ValueSource(strings = ["/listen", "/listen-flow"])
    fun `unconfined coroutine that a call resumes has nothing of that call's context`(path: String) {
        val listener = app.getAsync(path, "X-Request-Id", "r-2", "Accept-Language", "de", *login("bob"))
        get("/announce", *login("ann"))
        assertThat(listener.get().body()).startsWith("null ").endsWith("/r-2/de")
    }

    @Test
    fun `advice that proceeds late leaves the function its caller's context`() = withDeadline {
        assertThat(withContext(CoroutineName("caller")) { bean<Service>().securedName() }.text).isEqualTo("caller")
    }

    @Test
    fun `cache holds the function's result`() = withDeadline {
        val service = bean<Service>()
        assertThat(service.cached("a")).contains("offload-default").isEqualTo(service.cached("a"))
        assertThat(service.cachedOnce("a")).contains("offload-default").isEqualTo(service.cachedOnce("a"))
    }

    @Test
    fun `handler's transaction spans its suspensions`() {
        assertThat(app.get("/insert?fail=true", *login("ann")).statusCode()).isEqualTo(500)
        assertThat(notes()).isEmpty()
        assertThat(app.get("/insert?fail=false", *login("ann")).statusCode()).isEqualTo(200)
        assertThat(notes()).containsExactly("before", "after")
    }

    @Test
    fun `children and other annotated functions run on the transaction's thread`() = withDeadline {
        val outcome = runCatching {
            bean<Service>().inTransaction {
                val thread = Thread.currentThread()
                repeat(5_000) { yield() }
                coroutineScope {
                    launch { delay(1).also { jdbc.update("insert into notes values ('child')") } }
                    assertThat(async { Thread.currentThread() }.await()).isSameAs(thread)
                }
                bean<Audit>().joining()
                bean<Audit>().apart()
                assertThat(notes()).containsExactlyInAnyOrder("child", "joined", "apart")
                error("Roll back")
            }
        }
        assertThat(outcome.exceptionOrNull()).hasMessage("Roll back")
        assertThat(notes()).containsExactly("apart")
    }

    @Test
    fun `cancellation rolls back the function and its clean-up`() = withDeadline {
        val written = CompletableDeferred<Unit>()
        val cleanedUp = CompletableDeferred<Unit>()
        val caller = launch {
            bean<Service>().inTransaction {
                try {
                    jdbc.update("insert into notes values ('first')")
                    written.complete(Unit)
                    awaitCancellation()
                } finally {
                    jdbc.update("insert into notes values ('clean-up')")
                    cleanedUp.complete(Unit)
                }
            }
        }
        written.await()
        caller.cancelAndJoin()
        cleanedUp.await()
        Meters.awaitIdle(app)
        assertThat(notes()).isEmpty()
    }

    @Test
    fun `reactive transaction reaches the function`() = withDeadline {
        assertThat(bean<Service>().inReactiveTransaction()).startsWith("true offload-default")
    }
}
