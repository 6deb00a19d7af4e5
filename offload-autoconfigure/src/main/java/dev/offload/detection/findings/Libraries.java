package dev.offload.detection.findings;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Classes that are known not to be the application's. An unlisted driver is told by its position on the stack. */
public final class Libraries {

    private static final List<String> PREFIXES =
            Stream.of("""
                    java javax jakarta jdk sun com.sun kotlin kotlinx scala groovy org.codehaus.groovy
                    dev.offload reactor org.reactivestreams io.reactivex io.netty org.eclipse.jetty io.undertow org.xnio
                    org.springframework org.aspectj net.bytebuddy org.apache org.hibernate org.jboss org.jooq
                    io.micrometer io.prometheus io.opentelemetry brave zipkin2 datadog com.newrelic io.sentry
                    org.slf4j ch.qos.logback net.logstash com.fasterxml tools.jackson org.yaml org.thymeleaf freemarker
                    com.google com.github.benmanes io.github.resilience4j com.nimbusds org.bouncycastle graphql
                    com.zaxxer org.postgresql org.h2 com.mysql org.mariadb oracle com.microsoft org.sqlite io.r2dbc
                    com.mongodb org.bson io.lettuce redis.clients org.redisson com.datastax com.rabbitmq
                    okhttp3 okio retrofit2 feign io.grpc software.amazon com.amazonaws com.azure
                    org.springdoc io.swagger org.webjars com.github.luben org.attoparser com.netflix io.rsocket
                    org.junit org.mockito org.assertj org.awaitility org.jacoco
                    """.strip().split("\\s+")).map(name -> name + ".").toList();

    private static final List<String> GENERATED =
            List.of("CGLIB$$", "$$Lambda", ".$Proxy", "$HibernateProxy", "$ByteBuddy$", "$MockitoMock$", "__Accessor_");

    private Libraries() {}

    /** Whether this is the message with which Reactor refuses to block. It has no exception type for that. */
    public static boolean isRefusalToBlock(@Nullable String message) {
        return message != null && message.contains("blocking, which is not supported in thread");
    }

    /** Whether the name of the frame's class starts with one of {@code prefixes}. */
    public static boolean isIn(StackTraceElement frame, List<String> prefixes) {
        for (String prefix : prefixes) {
            if (frame.getClassName().startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** The length of the library's package prefix that {@code type} has, or 0. */
    static int prefixLength(String type) {
        for (String prefix : PREFIXES) {
            if (type.startsWith(prefix)) {
                return prefix.length();
            }
        }
        return 0;
    }

    /** Reactor's operators and Netty's pipeline, which call the application's code. */
    static boolean isOperator(String type) {
        return type.startsWith("reactor.core.") || type.startsWith("io.netty.channel.");
    }

    /** Proxies and other generated classes, which are in the package of the class that they were generated for. */
    static boolean isGenerated(String type) {
        return GENERATED.stream().anyMatch(type::contains);
    }
}
