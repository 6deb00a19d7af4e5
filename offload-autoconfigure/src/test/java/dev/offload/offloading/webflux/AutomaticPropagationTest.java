package dev.offload.offloading.webflux;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import reactor.core.publisher.Hooks;

/** The same behaviour with {@code spring.reactor.context-propagation=auto}. */
class AutomaticPropagationTest {

    @AfterAll
    static void undoTheGlobalHook() {
        Hooks.disableAutomaticContextPropagation();
    }

    @Nested
    class ControllerShapes extends ControllerShapesTest {
        @Override
        String propagation() {
            return "auto";
        }
    }

    @Nested
    class RequestBody extends RequestBodyTest {
        @Override
        String propagation() {
            return "auto";
        }
    }

    @Nested
    class Routes extends RoutesTest {
        @Override
        String propagation() {
            return "auto";
        }
    }

    @Nested
    class Streaming extends StreamingTest {
        @Override
        String propagation() {
            return "auto";
        }
    }
}
