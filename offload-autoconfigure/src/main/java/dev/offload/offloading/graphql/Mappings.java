package dev.offload.offloading.graphql;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.BlockingMethods;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.MethodParameter;
import org.springframework.graphql.data.method.HandlerMethod;
import org.springframework.graphql.data.method.annotation.support.AnnotatedControllerConfigurer;
import org.springframework.graphql.data.method.annotation.support.AnnotatedControllerDetectionSupport;
import org.springframework.graphql.data.method.annotation.support.DataFetcherMappingInfo;
import org.springframework.graphql.data.method.annotation.support.HandlerDataFetcherExceptionResolver;
import org.springframework.graphql.execution.SelfDescribingDataFetcher;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/** The controller methods that Spring has mapped to fields. They are read when the schema is built. */
public final class Mappings {
    /** Before Spring for GraphQL 2.0, a data fetcher does not tell its method, and this one is protected. */
    private static final Method DETECT = Objects.requireNonNull(
            ReflectionUtils.findMethod(AnnotatedControllerDetectionSupport.class, "detectHandlerMethods"));

    private final SingletonSupplier<List<Mapping>> all;

    /** @param annotated null if {@code @Blocking} does not apply to the method */
    record Mapping(
            DataFetcherMappingInfo info,
            @Nullable BlockingMethod annotated,
            HandlerDataFetcherExceptionResolver exceptionHandlers) {}

    public Mappings(ObjectProvider<AnnotatedControllerConfigurer> configurers, BlockingMethods methods) {
        this.all = SingletonSupplier.of(() ->
                configurers.stream().flatMap(each -> detect(each, methods)).toList());
    }

    private static Stream<Mapping> detect(AnnotatedControllerConfigurer configurer, BlockingMethods methods) {
        ReflectionUtils.makeAccessible(DETECT);
        Set<?> detected = (Set<?>) Objects.requireNonNull(ReflectionUtils.invokeMethod(DETECT, configurer));
        return detected.stream().map(DataFetcherMappingInfo.class::cast).map(info -> {
            HandlerMethod handler = info.getHandlerMethod();
            BlockingMethod annotated = methods.findInHandler(
                    handler.getMethod(),
                    handler.getBeanType(),
                    () -> handler.createWithResolvedBean().getBean());
            return new Mapping(info, annotated, configurer.getExceptionResolver());
        });
    }

    boolean hasAnnotatedMethods() {
        return all.obtain().stream().anyMatch(mapping -> mapping.annotated != null);
    }

    /**
     * The mapping for which Spring made this data fetcher. Its own type may be an interface of {@code type}.
     */
    @Nullable
    Mapping ofField(String type, String field, SelfDescribingDataFetcher<?> fetcher) {
        return all.obtain().stream()
                .filter(mapping -> mapping.info.getFieldName().equals(field) && describes(fetcher, mapping.info))
                .max(Comparator.comparing(mapping -> mapping.info.getTypeName().equals(type)))
                .orElse(null);
    }

    private static boolean describes(SelfDescribingDataFetcher<?> fetcher, DataFetcherMappingInfo info) {
        String method = info.getHandlerMethod().getShortLogMessage();
        // Overloads have one description.
        if (fetcher.getReturnType().getSource() instanceof MethodParameter result
                && !info.getHandlerMethod().getMethod().equals(result.getMethod())) {
            return false;
        }
        return fetcher.getDescription().equals(info.isBatchMapping() ? "@BatchMapping " + method : method);
    }

    boolean isForAnnotatedMethod(Call call) {
        return all.obtain().stream()
                .anyMatch(mapping -> mapping.annotated != null && call.isFor(mapping.annotated.operation()));
    }

    /** For native images. */
    public static final class Hints implements RuntimeHintsRegistrar {
        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
            hints.reflection().registerMethod(DETECT, ExecutableMode.INVOKE);
        }
    }
}
