package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.consumers.TestReports.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Of 80 handlers that share their helpers, 30 block. The test gate and the watchdog must each name exactly those. */
@ParameterizedClass
@FieldSource(Boot.EACH)
class EightyHandlersIT {

    private static final String CONSUMER = "eighty-handlers";
    private static final String BLOCKED = "An event loop was blocked during this test, by ";

    private static List<Handler> handlers;
    private static List<String> blocking;

    @Parameter
    String boot;

    private record Handler(String name, String path, boolean blocks) {}

    @BeforeAll
    static void readHandlers() throws IOException {
        Path table = Path.of(System.getProperty("consumers.directory"), CONSUMER, "src/test/resources/handlers.csv");
        handlers = Files.readAllLines(table).stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .map(cells -> new Handler(cells[0], cells[1], Boolean.parseBoolean(cells[2])))
                .toList();
        blocking = handlers.stream().filter(Handler::blocks).map(Handler::name).toList();
        assertThat(handlers).hasSize(80);
        assertThat(blocking).hasSize(30);
    }

    @Test
    void oneRunOfTheTestsFailsTheTestOfEachHandlerThatBlocksAndNamesIt() throws IOException {
        List<String> expected = handlers.stream()
                .map(handler -> handler.blocks() ? BLOCKED + handler.name() + "." : "")
                .toList();

        assertThat(TestReports.of(CONSUMER, boot, "HandlersTest"))
                .extracting(result -> result.failure().lines().findFirst().orElse(""))
                .containsExactlyElementsOf(expected);
    }

    @Test
    void webSliceHasTheGate() throws IOException {
        assertThat(TestReports.of(CONSUMER, boot, "WebSliceTest"))
                .hasSize(3)
                .filteredOn(result -> !result.failure().isEmpty())
                .singleElement()
                .satisfies(result -> {
                    assertThat(result.name()).isEqualTo("blocks");
                    assertThat(result.failure()).startsWith(BLOCKED + "DirectController#sleep.");
                });
    }

    @Test
    void dataSliceOffloads() throws IOException {
        assertThat(TestReports.of(CONSUMER, boot, "DataSliceTest"))
                .extracting(Result::failure)
                .containsOnly("");
    }

    @Test
    void aMinuteOfTrafficListsTheHandlersThatBlock() throws IOException {
        try (Consumer consumer = Consumer.run(CONSUMER, boot)) {
            Client client = consumer.client();

            await().pollInSameThread()
                    .pollInterval(Duration.ofMillis(1))
                    .atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> {
                        handlers.forEach(handler -> client.read(handler.path()));
                        assertThat(blockedIn(listed(client))).containsAll(blocking);
                    });

            List<JsonNode> listed = listed(client);
            assertThat(blockedIn(listed)).containsExactlyInAnyOrderElementsOf(blocking);
            assertThat(listed)
                    .extracting(EightyHandlersIT::name)
                    .containsAll(handlers.stream().map(Handler::name).toList());
        }
    }

    private static List<JsonNode> listed(Client client) {
        return JsonMapper.shared()
                .readTree(client.read("/actuator/offload"))
                .required("handlers")
                .valueStream()
                .toList();
    }

    private static List<String> blockedIn(List<JsonNode> listed) {
        return listed.stream()
                .filter(entry -> entry.required("blockedMillis").asDouble() > 0)
                .map(EightyHandlersIT::name)
                .filter(name -> !name.equals("unknown"))
                .toList();
    }

    private static String name(JsonNode entry) {
        return entry.required("handler").asString();
    }
}
