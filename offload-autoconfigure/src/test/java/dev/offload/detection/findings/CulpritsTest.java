package dev.offload.detection.findings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CulpritsTest {

    private static final String READ = "sun.nio.ch.SocketDispatcher.read0";
    private static final String OPERATOR = "reactor.core.publisher.FluxMap.onNext";

    private final Culprits culprits = new Culprits(List.of("com.shop"));

    @Test
    void namesTheInnermostApplicationMethodAndItsLine() {
        Culprit culprit = culprits.find(
                stack(READ, "net.rare.Driver.query", "com.shop.db.Orders.lambda$load$0", "com.shop.Web.get", OPERATOR));

        assertThat(culprit).hasToString("Orders#load (Source.java:41)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "com.shop.Orders$$SpringCGLIB$$0",
                "com.shop.Order$HibernateProxy$x1",
                "com.shop.$Proxy91",
                "com.shop.Web$$Lambda$12/0x01",
                "com.shopping.Driver",
                "dev.offload.offloading.method.Interceptor"
            })
    void passesOverProxiesAndLookalikes(String type) {
        assertThat(culprits.find(stack(READ, type + ".load", "com.shop.Web.get"))
                        .name())
                .isEqualTo("Web#get");
    }

    @Test
    void tellsCodeOutsideTheApplicationsPackagesFromAnUnknownDriverAndFilter() {
        StackTraceElement[] stack = stack(
                READ,
                "net.rare.Driver.query",
                "org.team.db.Orders.load",
                "org.springframework.aop.Proxy.invoke",
                "org.team.web.Web.get",
                OPERATOR,
                "io.vendor.Filter.onNext");

        assertThat(culprits.find(stack).name()).isEqualTo("Orders#load");
    }

    @Test
    void anApplicationMayLiveUnderALibrarysNameOrAboveIt() {
        StackTraceElement[] stack = stack(
                "org.postgresql.Stream.read",
                "dev.offload.offloading.webflux.Adapter.handle",
                "dev.offload.sample.Web.get");

        assertThat(new Culprits(List.of("org", "dev.offload.sample"))
                        .find(stack)
                        .name())
                .isEqualTo("Web#get");
    }

    @Test
    void blamesNoLibraryWhereTheApplicationIsNotOnTheStack() {
        Culprit culprit = culprits.find(stack(READ, "org.postgresql.Stream.read", OPERATOR));

        assertThat(culprit.name()).isEqualTo("unknown");
        assertThat(culprit.stack()).hasSize(3);
        assertThat(culprits.find(stack()).stack()).isEmpty();
    }

    @Test
    void stackRunsFromTheBlockingCallToJustAfterTheApplication() {
        List<String> lines = culprits.find(stack(Stream.of(
                                List.of(
                                        "dev.offload.detection.blockhound.Callback.accept",
                                        "reactor.blockhound.Runtime.check"),
                                List.of(READ),
                                Collections.nCopies(20, "org.postgresql.Stream.read"),
                                List.of("com.shop.Orders.load"),
                                Collections.nCopies(10, "org.springframework.aop.Proxy.invoke"),
                                List.of("com.shop.Web.get"),
                                Collections.nCopies(90, OPERATOR))
                        .flatMap(List::stream)
                        .toArray(String[]::new)))
                .stack();

        assertThat(lines)
                .startsWith(at(READ))
                .endsWith(
                        "... 12 more",
                        at("org.postgresql.Stream.read"),
                        at("com.shop.Orders.load"),
                        at("org.springframework.aop.Proxy.invoke"),
                        "... 8 more",
                        at("org.springframework.aop.Proxy.invoke"),
                        at("com.shop.Web.get"),
                        at(OPERATOR));
    }

    @Test
    void deepRecursionGivesABoundedStack() {
        String[] frames = Collections.nCopies(1_000, "com.shop.Tree.walk").toArray(String[]::new);

        assertThat(culprits.find(stack(frames)).stack()).hasSizeBetween(30, 40);
    }

    @Test
    void aBlockedAppenderIsNamedButAnArgumentThatItFormatsIsTheApplications() {
        String appender = "ch.qos.logback.core.OutputStreamAppender.writeBytes";
        String logger = "ch.qos.logback.classic.Logger.info";

        assertThat(Advice.forCulprit(culprits.find(stack(READ, appender, logger, "com.shop.Web.get"))))
                .startsWith("All handlers share ch.qos.logback.core.OutputStreamAppender,");
        assertThat(Advice.forCulprit(
                        culprits.find(stack(READ, "com.shop.Order.toString", appender, logger, "com.shop.Web.get"))))
                .startsWith("Wrap the call in Offload.call");
    }

    @Test
    void libraryCodeThatServesNoHandlerIsNamedByItsComponent() {
        Culprit culprit = culprits.find(stack(READ, "org.thymeleaf.Reader.read", "org.thymeleaf.Engine.run", OPERATOR));

        assertThat(Advice.forCulprit(culprit)).startsWith("org.thymeleaf.Engine blocks");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "com.shop.Web.lambda$get$0",
                "com.shop.Web.get$lambda$0",
                "com.shop.Web.get$suspendImpl",
                "com.shop.Web$get$2$1.invokeSuspend"
            })
    void aHandlersLambdasAndCoroutinesAreItsOwn(String frame) {
        HandlerIndex index = new HandlerIndex();
        index.add(new Handler("Web#get", Handler.Kind.MAPPED, false, null), "com.shop.Web", "get");
        culprits.setHandlers(index);

        assertThat(culprits.find(stack(READ, "com.shop.Orders.load", frame, OPERATOR))
                        .handler())
                .isEqualTo("Web#get");
    }

    private static String at(String method) {
        return "at " + method + "(Source.java:41)";
    }

    private static StackTraceElement[] stack(String... methods) {
        return Stream.of(methods)
                .map(method -> new StackTraceElement(
                        method.substring(0, method.lastIndexOf('.')),
                        method.substring(method.lastIndexOf('.') + 1),
                        "Source.java",
                        41))
                .toArray(StackTraceElement[]::new);
    }
}
