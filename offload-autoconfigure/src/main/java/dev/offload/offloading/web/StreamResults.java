package dev.offload.offloading.web;

import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethod;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.http.ResponseEntity;

/** A handler's result that is a {@code java.util.stream.Stream}, alone or as the body of a {@code ResponseEntity}. */
public final class StreamResults {
    private static final String[] TRANSACTIONAL = {
        "org.springframework.transaction.annotation.Transactional", "jakarta.transaction.Transactional"
    };

    private StreamResults() {}

    /** Whether the handler's stream is to be written row by row, inside a transaction that it declares. */
    public static boolean isStreamed(BlockingMethod handler) {
        return elementType(handler) != null
                && (Annotations.has(handler.method(), TRANSACTIONAL)
                        || Annotations.has(handler.beanClass(), TRANSACTIONAL));
    }

    /** The type of its elements, or null for any other result. */
    public static @Nullable ResolvableType elementType(BlockingMethod handler) {
        ResolvableType result = ResolvableType.forMethodReturnType(handler.method(), handler.beanClass());
        ResolvableType body = result.toClass() == ResponseEntity.class ? result.getGeneric() : result;
        return body.toClass() == Stream.class ? body.getGeneric() : null;
    }

    /** Returns the result with a replacement for its stream, or as it is if it has none. */
    public static @Nullable Object replace(@Nullable Object result, Function<Stream<?>, Object> replacement) {
        if (result instanceof ResponseEntity<?> response && response.getBody() instanceof Stream<?> body) {
            return ResponseEntity.status(response.getStatusCode())
                    .headers(response.getHeaders())
                    .body(replacement.apply(body));
        }
        return result instanceof Stream<?> stream ? replacement.apply(stream) : result;
    }
}
