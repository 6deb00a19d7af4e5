package dev.offload.support;

import java.time.Duration;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.flow.FlowKt;
import kotlinx.coroutines.reactive.ReactiveFlowKt;
import reactor.core.publisher.Mono;

/** Kotlin's flows, for tests that are written in Java. */
public final class Flows {

    private Flows() {}

    /** Emits {@link Where#now}, after it has been suspended. */
    public static Flow<String> whereItResumes() {
        return FlowKt.map(
                ReactiveFlowKt.asFlow(Mono.delay(Duration.ofMillis(20))), (tick, continuation) -> Where.now());
    }
}
