package dev.offload.offloading.webflux;

import org.junit.jupiter.api.Nested;

/** The same behaviour with {@code spring.reactor.context-propagation=limited}. */
class LimitedPropagationIT {

    @Nested
    class ControllerShapes extends ControllerShapesTest {
        @Override
        String propagation() {
            return "limited";
        }
    }

    @Nested
    class RequestBody extends RequestBodyTest {
        @Override
        String propagation() {
            return "limited";
        }
    }

    @Nested
    class Routes extends RoutesTest {
        @Override
        String propagation() {
            return "limited";
        }
    }

    @Nested
    class Streaming extends StreamingIT {
        @Override
        String propagation() {
            return "limited";
        }
    }
}
