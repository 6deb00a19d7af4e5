package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.dev;
import static dev.offload.detection.blockhound.Contexts.findings;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.hound.Calls;
import dev.offload.support.App;
import dev.offload.support.Fork;
import org.junit.jupiter.api.Test;
import org.mockito.Mockito;

class OtherAgentsIT {

    @Test
    void worksBesideJacocoAndMockitoUnderLazyInitialisation() {
        String output = Fork.of(Instrumented.class)
                .options(
                        Contexts.FLAG,
                        "-javaagent:" + Fork.jar("org.jacoco.agent") + "=output=none,includes=com.example.*:dev.*",
                        "-javaagent:" + Fork.jar("mockito-core"))
                .run();

        assertThat(output).containsPattern("Blocking call Thread#sleep on \\S+ in Calls#sleep");
    }

    static class Instrumented {
        public static void main(String[] arguments) throws Exception {
            String lazy = "spring.main.lazy-initialization=true";
            CleanServiceIT.assertNoFindings("blockhound", lazy);

            assertThat(Calls.class.getDeclaredMethods())
                    .anyMatch(method -> method.getName().contains("jacoco"));
            Calls mock = Mockito.mock(Calls.class, "mocked");
            try (App app = dev().properties(lazy).start()) {
                app.get("/loop/sleep");
                assertThat(findings(app)).contains("Thread#sleep in Calls#sleep");
            }
            assertThat(mock).hasToString("mocked");
        }
    }
}
