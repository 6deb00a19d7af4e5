package dev.offload.offloading.kotlin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.support.App;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.flow.FlowKt;
import kotlinx.coroutines.reactor.MonoKt;
import org.junit.jupiter.api.Test;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

/** What a Reactor publisher cannot carry for a flow. The Gradle consumer tests the rest, in Kotlin. */
class FlowElementsTest {
    @Test
    void nullsAndTheElementsBeforeAFailureArrive() {
        try (App app = App.nonWeb(Rows.class).start()) {
            Rows rows = app.bean(Rows.class);
            List<String> seen = new CopyOnWriteArrayList<>();
            Mono<?> collected = MonoKt.mono(
                    EmptyCoroutineContext.INSTANCE,
                    (scope, continuation) -> FlowKt.toCollection(rows.withNull(), seen, continuation));

            collected.block(App.DEADLINE);

            assertThat(seen).containsExactly("a", null, "b");
            StepVerifier.create(rows.relay(rows.failing()))
                    .expectNext("a", "b")
                    .expectError(ArithmeticException.class)
                    .verify(App.DEADLINE);
        }
    }

    @Blocking
    static class Rows {
        public Flow<String> withNull() {
            return FlowKt.flowOf("a", null, "b");
        }

        public Flow<String> failing() {
            return FlowKt.onCompletion(FlowKt.flowOf("a", "b"), (collector, error, continuation) -> {
                throw new ArithmeticException();
            });
        }

        /** As Spring does with a GraphQL or RSocket method's flow. */
        public Flux<Object> relay(Flow<String> flow) {
            return Flux.from(ReactiveAdapterRegistry.getSharedInstance()
                    .getAdapter(Flow.class)
                    .toPublisher(flow));
        }
    }
}
