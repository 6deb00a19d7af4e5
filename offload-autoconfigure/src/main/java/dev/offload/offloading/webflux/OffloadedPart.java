package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import java.nio.file.Path;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.codec.multipart.FilePart;
import org.springframework.http.codec.multipart.FormFieldPart;
import org.springframework.http.codec.multipart.Part;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A part whose content arrives on the call's scheduler. One that is stored on disk reads itself on another thread. */
class OffloadedPart implements Part {
    final Call call;
    private final Part part;

    private OffloadedPart(Call call, Part part) {
        this.call = call;
        this.part = part;
    }

    /** Takes a part or a map of parts. Anything else, and a form field, whose value is in memory, stays as it is. */
    @SuppressWarnings("unchecked")
    static <T> T decorate(Call call, T value) {
        if (value instanceof MultiValueMap<?, ?> parts) {
            MultiValueMap<Object, Object> decorated = new LinkedMultiValueMap<>();
            parts.forEach((name, all) -> all.forEach(each -> decorated.add(name, decorate(call, each))));
            return (T) decorated;
        }
        if (value instanceof FilePart file) {
            return (T) new File(call, file);
        }
        return value instanceof Part part && !(part instanceof FormFieldPart)
                ? (T) new OffloadedPart(call, part)
                : value;
    }

    @Override
    public String name() {
        return part.name();
    }

    @Override
    public HttpHeaders headers() {
        return part.headers();
    }

    @Override
    public Flux<DataBuffer> content() {
        return DataBuffers.publish(call, part.content());
    }

    @Override
    public Mono<Void> delete() {
        return call.publish(part.delete());
    }

    @Override
    public String toString() {
        return part.toString();
    }

    private static final class File extends OffloadedPart implements FilePart {
        private final FilePart file;

        File(Call call, FilePart file) {
            super(call, file);
            this.file = file;
        }

        @Override
        public String filename() {
            return file.filename();
        }

        @Override
        public Mono<Void> transferTo(Path destination) {
            return call.publish(file.transferTo(destination));
        }
    }
}
