package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Submission;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.scheduler.Schedulers;

/** What a particular server needs when a request's work leaves its thread. The defaults suit any server. */
public interface ServerSupport {
    /** Submits a request's call, at once or a moment later. */
    default Consumer<Submission> submitter(ServerHttpResponse response) {
        return Runnable::run;
    }

    /** Where a request's code runs if nothing offloads it. */
    default Executor eventLoop(ServerHttpResponse response) {
        return Schedulers.parallel()::schedule;
    }

    /** Runs an action once the connection has room for more than it has been given so far, and never if it closes. */
    default Executor whenWritable(ServerHttpResponse response) {
        return Runnable::run;
    }

    /** The buffers that a worker is to encode into, given the server's own. */
    default DataBufferFactory workerBuffers(DataBufferFactory servers) {
        return servers;
    }
}
