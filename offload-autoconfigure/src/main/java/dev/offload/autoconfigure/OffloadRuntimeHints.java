package dev.offload.autoconfigure;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.util.ClassUtils;

/** The reflection and the proxies that the library uses, for a native image. */
final class OffloadRuntimeHints implements RuntimeHintsRegistrar {
    /** Types whose methods are looked up by name. */
    private static final List<String> INVOKED = List.of(
            "java.lang.Thread",
            "java.lang.Thread$Builder",
            "java.lang.Object",
            "java.util.function.Supplier",
            "java.util.function.Function",
            "org.springframework.web.reactive.result.method.annotation.ArgumentResolverConfigurer",
            "org.springframework.transaction.interceptor.TransactionAspectSupport");

    private static final List<String> NETTY_SERVER_PACKAGES =
            List.of("org.springframework.boot.web.embedded.netty", "org.springframework.boot.reactor.netty");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        INVOKED.forEach(type -> registerMethods(hints, classLoader, type));
        for (String prefix : NETTY_SERVER_PACKAGES) {
            registerMethods(hints, classLoader, prefix + ".NettyReactiveWebServerFactory");
            String customizer = prefix + ".NettyServerCustomizer";
            if (ClassUtils.isPresent(customizer, classLoader)) {
                hints.proxies().registerJdkProxy(TypeReference.of(customizer));
                hints.reflection().registerType(ClassUtils.resolveClassName(customizer + "[]", classLoader));
            }
        }
        Stream.of(MongoLoopsCustomizer.BOOT_3_TYPE, MongoLoopsCustomizer.BOOT_4_TYPE)
                .filter(type -> ClassUtils.isPresent(type, classLoader))
                .forEach(type -> hints.proxies().registerJdkProxy(TypeReference.of(type)));
    }

    private static void registerMethods(RuntimeHints hints, @Nullable ClassLoader classLoader, String type) {
        hints.reflection().registerTypeIfPresent(classLoader, type, MemberCategory.INVOKE_DECLARED_METHODS);
    }
}
