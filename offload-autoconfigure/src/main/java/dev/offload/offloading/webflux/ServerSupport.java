package dev.offload.offloading.webflux;

import java.util.concurrent.Executor;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.http.server.reactive.ServerHttpResponse;

/** What a particular server needs when a request's work leaves its thread. The defaults suit any server. */
public interface ServerSupport {
    /** Runs the action that submits a request's call, at once or a moment later. */
    default Executor submitter(ServerHttpResponse response) {
        return Runnable::run;
    }

    /** The buffers that a worker is to encode into, given the server's own. */
    default DataBufferFactory workerBuffers(DataBufferFactory servers) {
        return servers;
    }
}
