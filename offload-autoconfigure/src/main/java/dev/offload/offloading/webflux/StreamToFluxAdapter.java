package dev.offload.offloading.webflux;

import dev.offload.offloading.call.StreamSource;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.web.StreamResults;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.reactive.DispatchExceptionHandler;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.server.ServerWebExchange;

/** Has the {@code Stream} of a transactional handler written as a {@code Flux} would be. Jackson would read it whole. */
final class StreamToFluxAdapter {
    private StreamToFluxAdapter() {}

    static HandlerResult adapt(BlockingMethod method, ServerWebExchange exchange, HandlerResult result) {
        Object value = result.getReturnValue();
        Object adapted = StreamResults.replace(value, rows -> StreamSource.flux(() -> rows));
        if (adapted == value || !StreamResults.isStreamed(method)) {
            return result;
        }
        Class<?> element = Objects.requireNonNullElse(StreamResults.elementType(method), ResolvableType.NONE)
                .toClass();
        // These are JSON values in a Stream, but a Flux of them would be written raw.
        boolean raw = (CharSequence.class.isAssignableFrom(element) || element == byte[].class) && mayBeJson(exchange);
        MethodParameter type = result.getReturnTypeSource();
        HandlerResult streamed = new HandlerResult(
                result.getHandler(), adapted, raw ? new OfObjects(type) : type, result.getBindingContext());
        DispatchExceptionHandler exceptions = result.getExceptionHandler();
        return exceptions == null ? streamed : streamed.setExceptionHandler(exceptions);
    }

    private static boolean mayBeJson(ServerWebExchange exchange) {
        Set<MediaType> produces =
                exchange.getAttributeOrDefault(HandlerMapping.PRODUCIBLE_MEDIA_TYPES_ATTRIBUTE, Set.of());
        return produces.isEmpty()
                || produces.stream().anyMatch(type -> type.getSubtype().endsWith("json"));
    }

    /** The same return type, with {@code Object} for its elements. */
    private static final class OfObjects extends MethodParameter {
        private final MethodParameter declared;

        OfObjects(MethodParameter declared) {
            super(declared);
            this.declared = declared;
        }

        @Override
        public Type getGenericParameterType() {
            ResolvableType stream = ResolvableType.forClassWithGenerics(Stream.class, Object.class);
            return (declared.getMethod() != null && declared.getMethod().getReturnType() == ResponseEntity.class
                            ? ResolvableType.forClassWithGenerics(ResponseEntity.class, stream)
                            : stream)
                    .getType();
        }

        @Override
        public <A extends Annotation> @Nullable A getMethodAnnotation(Class<A> type) {
            return declared.getMethodAnnotation(type);
        }

        @Override
        public <A extends Annotation> boolean hasMethodAnnotation(Class<A> type) {
            return declared.hasMethodAnnotation(type);
        }

        @Override
        public MethodParameter clone() {
            return new OfObjects(this);
        }
    }
}
