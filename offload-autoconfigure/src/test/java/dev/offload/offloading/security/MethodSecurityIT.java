package dev.offload.offloading.security;

import static dev.offload.support.Where.now;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.aopalliance.intercept.MethodInvocation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.http.HttpHeaders;
import org.springframework.security.access.expression.DenyAllPermissionEvaluator;
import org.springframework.security.access.expression.method.DefaultMethodSecurityExpressionHandler;
import org.springframework.security.access.expression.method.MethodSecurityExpressionHandler;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.access.prepost.PostFilter;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.access.prepost.PreFilter;
import org.springframework.security.authentication.ReactiveAuthenticationManager;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.authorization.ReactiveAuthorizationManager;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.ObjectPostProcessor;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.method.configuration.EnableReactiveMethodSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@ExtendWith(OutputCaptureExtension.class)
class MethodSecurityIT {

    private static final AtomicInteger RUNS = new AtomicInteger();

    @ParameterizedTest
    @ValueSource(strings = {"limited", "auto"})
    void reactiveMethodSecurityGuardsPublishers(String propagation) {
        try (App app = start(propagation, ReactiveStyle.class, Publishers.class, Vault.class)) {
            List.of("/mono", "/flux", "/service").forEach(path -> assertGuarded(app, path));

            RUNS.set(0);
            assertThat(app.get("/retries", as("admin")).body()).isEqualTo("admin on offload-default");
            assertThat(app.bean(Vault.class).checks())
                    .as("one check for each attempt")
                    .isEqualTo(3);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"limited", "auto"})
    void servletStyleMethodSecurityGuardsPlainHandlersToo(String propagation) {
        try (App app = start(propagation, ServletStyle.class, Plain.class, Publishers.class, Vault.class)) {
            List.of("/plain", "/future", "/mono", "/service").forEach(path -> assertGuarded(app, path));
        }
    }

    @Test
    void plainResultIsRefusedWhereTheBlockingInterceptorsCouldDecideOtherwise() {
        assertThatThrownBy(() -> start("limited", ReactiveStyle.class, Plain.class))
                .hasMessageContainingAll("Plain#plain: reactive method security", "context-propagation is not auto");
        assertThatThrownBy(() -> start("auto", ReactiveStyle.class, Lockdown.class, Plain.class))
                .hasMessageContainingAll("Plain#plain: reactive method security", "Lockdown");
        try (App app = start("auto", ReactiveStyle.class, Lockdown.class, Archive.class, Callers.class)) {
            assertThat(app.get("/call", as("admin")).statusCode()).isEqualTo(500);
        }
    }

    @Test
    void threadsOwnUserIsNotTrustedOverTheChainsAndAFuturesResultIsNotChecked() {
        try (App app = start("auto", ReactiveStyle.class, Archive.class)) {
            Archive archive = app.bean(Archive.class);
            SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("admin", "", "admin"));
            assertThat(archive.read()).startsWith("admin");
            assertThatIllegalStateException().isThrownBy(archive::later);
            assertThatIllegalStateException()
                    .isThrownBy(Mono.fromCallable(archive::read)
                            .contextWrite(ReactiveSecurityContextHolder.withAuthentication(
                                    new TestingAuthenticationToken("guest", "", "guest")))::block);
        } finally {
            SecurityContextHolder.clearContext();
        }
    }

    @Primary
    static class Lockdown implements ObjectPostProcessor<ReactiveAuthorizationManager<MethodInvocation>> {
        @Override
        public <O extends ReactiveAuthorizationManager<MethodInvocation>> O postProcess(O manager) {
            return manager;
        }
    }

    @RestController
    static class Callers {
        @Autowired
        Archive archive;

        @Blocking
        @GetMapping("/call")
        String call() {
            return archive.read();
        }
    }

    @Test
    void reactiveMethodSecurityGuardsPlainResultsInHandlersAndTheirServices() {
        try (App app = start(
                "auto",
                ReactiveStyle.class,
                Permissions.class,
                Plain.class,
                Publishers.class,
                Vault.class,
                Archive.class,
                Readers.class)) {
            List.of("/plain", "/future", "/mono", "/archive", "/archive-call")
                    .forEach(path -> assertGuarded(app, path));

            assertThat(app.get("/archive", as("root")).body())
                    .as("the application's handler")
                    .startsWith("root on");
            assertThat(app.get("/owned?owner=ann", as("ann")).body()).isEqualTo("ann");
            assertThat(app.get("/owned?owner=ann", as("bob")).statusCode()).isEqualTo(403);
            assertThat(app.get("/filtered", as("ann")).body()).isEqualTo("[\"ann\"]");
            assertThat(app.get("/anonymous").body()).isEqualTo("welcome");
            assertThat(app.get("/anonymous", as("ann")).statusCode()).isEqualTo(403);
        }
    }

    @Test
    void plainMethodIsDeniedWhereItsThreadLacksTheUser(CapturedOutput log) {
        try (App app = start("auto", ReactiveStyle.class, Archive.class, Readers.class)) {
            assertThat(List.of("/on-the-loop", "/in-a-future", "/as-another"))
                    .allSatisfy(path ->
                            assertThat(app.get(path, as("admin")).statusCode()).isEqualTo(500));
            assertThat(log.getAll()).contains("Archive#forAnonymous is secured and returns a plain value");
        }
    }

    static class Permissions {
        @Bean
        static MethodSecurityExpressionHandler expressions() {
            DefaultMethodSecurityExpressionHandler handler = new DefaultMethodSecurityExpressionHandler();
            handler.setPermissionEvaluator(new DenyAllPermissionEvaluator() {
                @Override
                public boolean hasPermission(Authentication user, Object target, Object permission) {
                    return user.getName().equals("root");
                }
            });
            return handler;
        }
    }

    static class Archive {
        @PreAuthorize("hasAuthority('admin') or hasPermission('archive', 'read')")
        String read() {
            return run();
        }

        @PostAuthorize("returnObject != 'secret'")
        CompletableFuture<String> later() {
            return CompletableFuture.completedFuture("secret");
        }

        @PreAuthorize("isAnonymous()")
        String forAnonymous() {
            return "welcome";
        }

        @PreFilter("filterObject != 'hidden'")
        @PostFilter("filterObject == authentication.name or filterObject == 'hidden'")
        List<String> filter(List<String> names) {
            return names;
        }
    }

    @RestController
    static class Readers {
        @Autowired
        Archive archive;

        @Autowired
        Offload offload;

        @Blocking
        @GetMapping("/archive")
        String archive() {
            return archive.read();
        }

        @GetMapping("/archive-call")
        Mono<String> call() {
            return offload.call(archive::read);
        }

        @Blocking
        @PostAuthorize("returnObject == authentication.name")
        @GetMapping("/owned")
        String owned(@RequestParam String owner) {
            return owner;
        }

        @Blocking
        @GetMapping("/filtered")
        List<String> filtered() {
            return archive.filter(new ArrayList<>(List.of("ann", "bob", "hidden")));
        }

        @Blocking
        @GetMapping("/anonymous")
        String anonymous() {
            return archive.forAnonymous();
        }

        @GetMapping("/on-the-loop")
        String onTheLoop() {
            return archive.forAnonymous();
        }

        @GetMapping("/in-a-future")
        CompletableFuture<String> inAFuture() {
            return CompletableFuture.supplyAsync(archive::forAnonymous, offload.executor());
        }

        @Blocking
        @GetMapping("/as-another")
        Mono<String> asAnother() {
            return Mono.fromCallable(archive::read)
                    .contextWrite(ReactiveSecurityContextHolder.withAuthentication(
                            new TestingAuthenticationToken("guest", "", "guest")));
        }
    }

    @Test
    void checkOfAnAsynchronousResultWorksInReactiveStyleAndStopsStartUpOtherwise() {
        try (App app = start("auto", ReactiveStyle.class, Documents.class)) {
            assertThat(app.get("/document", as("admin")).body()).isEqualTo("admin");
            assertThat(app.get("/document", as("guest")).statusCode()).isEqualTo(403);
        }
        assertThatThrownBy(() -> start("auto", ServletStyle.class, Documents.class))
                .hasMessageContainingAll("Documents#owner: @PostAuthorize", "the Mono and not its value");
    }

    @RestController
    static class Documents {
        @Blocking
        @PostAuthorize("returnObject == authentication.name")
        @GetMapping("/document")
        Mono<String> owner() {
            return Mono.just("admin");
        }
    }

    private static App start(String propagation, Class<?>... components) {
        return App.webFlux(components)
                .with(Feature.SECURITY)
                .properties(
                        "spring.reactor.context-propagation=" + propagation,
                        "offload.schedulers.default.max-concurrency=1")
                .start();
    }

    private static void assertGuarded(App app, String path) {
        RUNS.set(0);
        for (int round = 0; round < 3; round++) {
            var admin = app.getAsync(path, as("admin"));
            var guest = app.getAsync(path, as("guest"));
            var anonymous = app.getAsync(path);

            assertThat(admin.join().body()).as(path).isEqualTo("admin on offload-default");
            assertThat(guest.join().statusCode()).as(path).isEqualTo(403);
            assertThat(anonymous.join().statusCode()).as(path).isEqualTo(401);
        }
        assertThat(RUNS).hasValue(3);
    }

    private static String[] as(String user) {
        return new String[] {
            "Authorization", "Basic " + HttpHeaders.encodeBasicAuth(user, "secret", StandardCharsets.UTF_8)
        };
    }

    private static String run() {
        RUNS.incrementAndGet();
        return SecurityContextHolder.getContext().getAuthentication().getName() + " on " + now().split("/", -1)[0];
    }

    abstract static class Users {
        @Bean
        SecurityWebFilterChain security(ServerHttpSecurity http) {
            ReactiveAuthenticationManager anyone = login -> Mono.just(UsernamePasswordAuthenticationToken.authenticated(
                    login.getName(), "", AuthorityUtils.createAuthorityList(login.getName())));
            return http.authenticationManager(anyone)
                    .httpBasic(Customizer.withDefaults())
                    .authorizeExchange(all -> all.anyExchange().permitAll())
                    .build();
        }
    }

    @EnableReactiveMethodSecurity
    static class ReactiveStyle extends Users {}

    @EnableMethodSecurity
    static class ServletStyle extends Users {}

    @Blocking
    @RestController
    @PreAuthorize("hasAuthority('admin')")
    static class Plain {
        @GetMapping("/plain")
        String plain() {
            return run();
        }

        @GetMapping("/future")
        CompletableFuture<String> future() {
            return CompletableFuture.completedFuture(run());
        }
    }

    @RestController
    static class Publishers {
        private final Vault vault;

        Publishers(Vault vault) {
            this.vault = vault;
        }

        @Blocking
        @PreAuthorize("hasAuthority('admin')")
        @GetMapping("/mono")
        Mono<String> mono() {
            return Mono.just(run());
        }

        @Blocking
        @PreAuthorize("hasAuthority('admin')")
        @GetMapping("/flux")
        Flux<String> flux() {
            return Flux.just(run());
        }

        @GetMapping("/service")
        Mono<String> service() {
            return vault.open();
        }

        @GetMapping("/retries")
        Mono<String> retries() {
            return vault.sticks().retry(2);
        }
    }

    static class Vault {
        private final AtomicInteger checks = new AtomicInteger();

        public int checks() {
            return checks.get();
        }

        /** Decides on another thread. */
        public Mono<Boolean> allows() {
            return Mono.fromCallable(() -> checks.incrementAndGet() > 0).delayElement(Duration.ofMillis(1));
        }

        @Blocking
        @PreAuthorize("hasAuthority('admin')")
        Mono<String> open() {
            return Mono.just(run());
        }

        @Blocking
        @PreAuthorize("this.allows()")
        Mono<String> sticks() {
            String result = run();
            return RUNS.get() < 3 ? Mono.error(new ArithmeticException()) : Mono.just(result);
        }
    }
}
