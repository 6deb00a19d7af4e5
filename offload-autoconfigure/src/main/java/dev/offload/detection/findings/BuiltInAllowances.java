package dev.offload.detection.findings;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The blocking that every application is allowed. The manual has a table of it. */
final class BuiltInAllowances {

    /** Everything inside these is allowed, as it is by BlockHound itself: an appender may be the application's. */
    private static final List<String> LOGGING_AND_CLASS_LOADING = List.of(
            "ch.qos.logback.",
            "org.apache.logging.log4j.",
            "java.util.logging.",
            "java.io.PrintStream",
            "java.lang.ClassLoader");

    private static final List<AllowEntry> METHODS = Stream.of(
                    // These two read /dev/urandom, which never waits. The "strong" generator is another class.
                    "java.util.UUID#randomUUID",
                    "sun.security.provider.NativePRNG#engineNextBytes",
                    // These read the class path once and cache the result. Bean validation uses the first two.
                    "java.util.ResourceBundle#getBundle",
                    "jakarta.persistence.spi.PersistenceProviderResolverHolder$DefaultPersistenceProviderResolver"
                            + "#getPersistenceProviders",
                    "java.lang.Class#forName",
                    "java.util.ServiceLoader$LazyClassPathLookupIterator#hasNext",
                    // Libraries that load on first use, and cache the result.
                    "org.springdoc.api.AbstractOpenApiResource#getOpenApi",
                    "org.springframework.cloud.context.named.NamedContextFactory#getContext",
                    "org.thymeleaf.templateparser.markup.AbstractMarkupTemplateParser#parse",
                    "org.thymeleaf.templateparser.text.AbstractTextTemplateParser#parse",
                    "org.thymeleaf.messageresolver.StandardMessageResolutionUtils#readMessagesResource",
                    "com.github.luben.zstd.util.Native#load",
                    "sun.security.ssl.TrustStoreManager#getTrustedCerts",
                    "sun.security.provider.AbstractDrbg#instantiateIfNecessary",
                    "sun.nio.fs.MimeTypesFileTypeDetector#loadMimeTypes",
                    // Under lazy initialisation the first request creates the beans.
                    "org.springframework.beans.factory.support.DefaultSingletonBeanRegistry#getSingleton",
                    // An idle thread. BlockHound's allowances miss one that entered these before the installation.
                    "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue#take",
                    "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue#poll",
                    "java.util.concurrent.ThreadPoolExecutor#getTask")
            .map(AllowEntry::parse)
            .toList();

    private static final List<String> JAR_READERS =
            List.of("java.util.zip.ZipFile", "org.springframework.boot.loader.zip.");

    /** These read a stream for their caller. */
    private static final List<String> STREAM_UTILITIES = List.of(
            "java.",
            "jdk.",
            "sun.",
            "kotlin.io.",
            "org.springframework.boot.loader.",
            "org.springframework.core.io.",
            "org.springframework.util.",
            "org.apache.commons.io.",
            "com.google.common.io.");

    /** Their locks guard queues, caches and counters in memory, and are not held across a query or a request. */
    private static final List<String> BRIEF_LOCK_OWNERS = List.of(
            "java.util.concurrent.",
            "reactor.",
            "io.netty.",
            "org.apache.coyote.",
            "org.springframework.util.function.SingletonSupplier",
            "com.fasterxml.jackson.",
            "tools.jackson.",
            "org.hibernate.validator.",
            "io.micrometer.",
            "io.prometheus.",
            "dev.offload.");

    private BuiltInAllowances() {}

    static boolean allow(BlockingCall call, Culprit culprit) {
        List<StackTraceElement> frames = call.frames();
        return frames.stream().anyMatch(frame -> Libraries.isIn(frame, LOGGING_AND_CLASS_LOADING))
                || call.lockTaker().filter(taker -> isBrief(taker, call)).isPresent()
                || isInsideAllowedMethod(frames, culprit)
                || isLibrarysReadFromJar(frames, culprit);
    }

    /** A library loads its resources as it does its classes, and Spring serves a webjar that way. */
    private static boolean isLibrarysReadFromJar(List<StackTraceElement> frames, Culprit culprit) {
        List<StackTraceElement> reading = frames.stream()
                .takeWhile(frame -> Libraries.isIn(frame, STREAM_UTILITIES))
                .toList();
        return reading.stream().anyMatch(frame -> Libraries.isIn(frame, JAR_READERS))
                && innermostApplicationFrame(frames, culprit) > reading.size();
    }

    private static boolean isBrief(StackTraceElement taker, BlockingCall call) {
        Duration wait = call.duration();
        if (wait == null) {
            return Libraries.isIn(taker, BRIEF_LOCK_OWNERS);
        }
        // On a busy machine, any of a library's many locks is now and then held by a thread that gets no CPU.
        return wait.compareTo(Allowances.BRIEF_LOCK_WAIT) < 0 || Libraries.prefixLength(taker.getClassName()) > 0;
    }

    /** Application code that runs inside an allowed method is not covered. */
    private static boolean isInsideAllowedMethod(List<StackTraceElement> frames, Culprit culprit) {
        return frames.subList(0, innermostApplicationFrame(frames, culprit)).stream()
                .anyMatch(BuiltInAllowances::isAllowedMethod);
    }

    private static int innermostApplicationFrame(List<StackTraceElement> frames, Culprit culprit) {
        return culprit.frame().map(frames::indexOf).orElse(frames.size());
    }

    private static boolean isAllowedMethod(StackTraceElement frame) {
        // A static initialiser runs once, like class loading.
        return frame.getMethodName().equals("<clinit>") || METHODS.stream().anyMatch(entry -> entry.matches(frame));
    }
}
