package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.http.MediaType;
import org.springframework.http.ReactiveHttpInputMessage;
import org.springframework.http.codec.HttpMessageReader;
import org.springframework.http.codec.multipart.Part;
import org.springframework.util.MultiValueMap;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Delivers parts in the subscriber's call. Multipart readers store them on threads of their own. */
record OffloadedPartReader<T>(HttpMessageReader<T> delegate) implements HttpMessageReader<T> {
    private static final ResolvableType PART = ResolvableType.forClass(Part.class);
    private static final ResolvableType PARTS =
            ResolvableType.forClassWithGenerics(MultiValueMap.class, String.class, Part.class);

    static List<HttpMessageReader<?>> decorate(List<HttpMessageReader<?>> readers) {
        return readers.stream()
                .<HttpMessageReader<?>>map(reader -> readsParts(reader) ? new OffloadedPartReader<>(reader) : reader)
                .toList();
    }

    private static boolean readsParts(HttpMessageReader<?> reader) {
        return !(reader instanceof OffloadedPartReader)
                && reader.getReadableMediaTypes().contains(MediaType.MULTIPART_FORM_DATA)
                && (reader.canRead(PART, null) || reader.canRead(PARTS, null));
    }

    @Override
    public List<MediaType> getReadableMediaTypes() {
        return delegate.getReadableMediaTypes();
    }

    @Override
    public boolean canRead(ResolvableType type, @Nullable MediaType mediaType) {
        return delegate.canRead(type, mediaType);
    }

    @Override
    public Flux<T> read(ResolvableType type, ReactiveHttpInputMessage message, Map<String, Object> hints) {
        return publish(delegate.read(type, message, hints));
    }

    @Override
    public Mono<T> readMono(ResolvableType type, ReactiveHttpInputMessage message, Map<String, Object> hints) {
        return publish(delegate.readMono(type, message, hints).flux()).singleOrEmpty();
    }

    private Flux<T> publish(Flux<T> parts) {
        return Flux.deferContextual(context -> {
            Call call = Call.of(context);
            return call == null ? parts : call.publish(parts).map(part -> OffloadedPart.decorate(call, part));
        });
    }
}
