package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.MediaType;
import org.springframework.http.codec.HttpMessageReader;
import org.springframework.http.codec.multipart.Part;
import org.springframework.util.CollectionUtils;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** Makes what a handler waits for arrive on its scheduler, whichever thread completes it. */
final class Homecoming {

    private Homecoming() {}

    static <T> Mono<T> of(Call call, Mono<T> source) {
        return call.publish(source).map(value -> adopt(call, value)).doOnDiscard(DataBuffer.class, Buffers::release);
    }

    static <T> Flux<T> of(Call call, Flux<T> source) {
        return call.publish(source).map(value -> adopt(call, value)).doOnDiscard(DataBuffer.class, Buffers::release);
    }

    /** For a {@code Mono} or {@code Flux} that is made before its call is known. Anything else stays as it is. */
    static @Nullable Object ofSubscriber(@Nullable Object source) {
        if (source instanceof Mono<?> mono) {
            return Mono.deferContextual(context -> (Mono<?>) publish(context, mono));
        }
        return source instanceof Flux<?> flux
                ? Flux.deferContextual(context -> (Flux<?>) publish(context, flux))
                : source;
    }

    private static Object publish(ContextView context, Object source) {
        Call call = Call.of(context);
        return call == null ? source : Objects.requireNonNull(result(call, source));
    }

    static @Nullable Object result(Call call, @Nullable Object result) {
        if (result instanceof Mono<?> mono) {
            return of(call, mono);
        }
        return result instanceof Flux<?> flux ? of(call, flux) : result;
    }

    /** Multipart readers store parts, and parts read themselves, on threads of their own. */
    static List<HttpMessageReader<?>> readers(List<HttpMessageReader<?>> readers) {
        ResolvableType part = ResolvableType.forClass(Part.class);
        ResolvableType parts = ResolvableType.forClassWithGenerics(MultiValueMap.class, String.class, Part.class);
        return readers.stream()
                .<HttpMessageReader<?>>map(
                        reader -> reader.getReadableMediaTypes().contains(MediaType.MULTIPART_FORM_DATA)
                                        && (reader.canRead(part, null) || reader.canRead(parts, null))
                                ? Proxies.of(reader, Homecoming::ofSubscriber)
                                : reader)
                .toList();
    }

    @SuppressWarnings("unchecked")
    private static <T> T adopt(Call call, T value) {
        if (value instanceof Part) {
            return Proxies.of(value, result -> result(call, result));
        }
        if (value instanceof MultiValueMap<?, ?> map
                && CollectionUtils.firstElement(
                                map.values().stream().findFirst().orElse(null))
                        instanceof Part) {
            MultiValueMap<Object, Object> adopted = new LinkedMultiValueMap<>();
            map.forEach((name, all) -> all.forEach(each -> adopted.add(name, adopt(call, each))));
            return (T) adopted;
        }
        return value;
    }
}
