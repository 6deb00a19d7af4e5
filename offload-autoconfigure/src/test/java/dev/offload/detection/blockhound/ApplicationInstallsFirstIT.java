package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.blockOnParallel;
import static dev.offload.detection.blockhound.Contexts.findings;
import static dev.offload.detection.blockhound.Contexts.small;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.support.App;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.blockhound.BlockHound;
import reactor.core.publisher.Mono;

@Tag("blockhound")
class ApplicationInstallsFirstIT {

    private static final List<String> SEEN = new CopyOnWriteArrayList<>();

    @BeforeAll
    static void install() {
        BlockHound.install(builder -> builder.blockingMethodCallback(method -> SEEN.add(method.getName())));
    }

    @BeforeEach
    void forget() {
        SEEN.clear();
    }

    @Test
    void offloadStandsDownAndLeavesThatInstallationAsItIs() {
        Contexts.assertStandsDown("Other code installed BlockHound first", "offload.blockhound.enabled=false");
        assertThat(SEEN).isEmpty();

        try (ConfigurableApplicationContext context = small().run()) {
            blockOnParallel();

            assertThat(SEEN).containsExactly("park");
            assertThat(findings(context)).containsExactly("LockSupport#parkNanos in Parking#park");
        }
    }

    @Test
    void theSchedulersTimersGiveItsCallbackNothing() {
        try (App app = App.nonWeb().start()) {
            Mono.delay(Duration.ofMillis(200), app.bean(Offload.class).scheduler())
                    .block();
        }

        assertThat(SEEN).isEmpty();
    }
}
