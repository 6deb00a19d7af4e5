package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.blockOnParallel;
import static dev.offload.detection.blockhound.Contexts.findings;
import static dev.offload.detection.blockhound.Contexts.small;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.support.Fork;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.scheduler.Schedulers;

/** Restarts as DevTools makes them: each under a class loader that is then thrown away. */
@Tag("blockhound")
class RestartIT {

    @Test
    void twentyRestartsLeaveNoThreadDetectorOrClassLoaderBehind() {
        // Spring's caches hold classes softly, so the collector must be told to clear soft references.
        String output = Fork.of(Restarts.class)
                .options(Contexts.FLAG, "-XX:SoftRefLRUPolicyMSPerMB=0")
                .run();

        assertThat(output.lines())
                .filteredOn(line -> line.contains("Blocking call"))
                .hasSize(20);
    }

    static class Restarts {
        public static void main(String[] arguments) {
            // Threads and caches of the JDK and the frameworks keep the context class loader of their first user.
            small().run().close();
            for (int i = 0; i < Schedulers.DEFAULT_POOL_SIZE; i++) {
                blockOnParallel();
            }
            List<WeakReference<Object>> remains = new ArrayList<>();
            for (int i = 0; i < 20; i++) {
                remains.addAll(restart());
            }
            // Spring Boot keeps the last context that it started.
            small().run().close();
            // Sooner than an idle log thread would end by itself.
            await().atMost(Duration.ofSeconds(3))
                    .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                            .noneMatch(thread -> thread.getName().startsWith("offload-blockhound")));
            eventually(() -> {
                System.gc();
                assertThat(remains).allMatch(reference -> reference.get() == null);
            });
        }

        private static List<WeakReference<Object>> restart() {
            ClassLoader base = Thread.currentThread().getContextClassLoader();
            ClassLoader restart = new URLClassLoader(new URL[0], base);
            Thread.currentThread().setContextClassLoader(restart);
            try (ConfigurableApplicationContext context = small().run()) {
                blockOnParallel();
                assertThat(findings(context)).hasSize(1);
                return List.of(
                        new WeakReference<>(restart), new WeakReference<>(context.getBean(BlockingCallDetector.class)));
            } finally {
                Thread.currentThread().setContextClassLoader(base);
            }
        }
    }
}
