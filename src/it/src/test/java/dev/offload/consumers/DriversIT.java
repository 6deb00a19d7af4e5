package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.support.Postgres;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Stalls each driver's loop after a reply from a real server. Lazy initialisation is on, as the harder case. */
@ParameterizedClass
@FieldSource(Boot.EACH)
class DriversIT extends RunningConsumer {

    private static DatabaseServer redis;
    private static DatabaseServer mongo;
    private static int postgresPort;

    @Parameter
    String boot;

    @BeforeAll
    static void startServers(@TempDir Path home) throws IOException {
        postgresPort = URI.create(Postgres.url().substring("jdbc:".length())).getPort();
        redis = DatabaseServer.redis(home);
        mongo = DatabaseServer.mongo(home);
    }

    @AfterAll
    static void stopServers() {
        Stream.of(redis, mongo).filter(server -> server != null).forEach(DatabaseServer::close);
    }

    @Override
    Consumer run() throws IOException {
        return run("-Dspring.main.lazy-initialization=true");
    }

    private Consumer run(String option) throws IOException {
        return Consumer.run(
                "drivers",
                boot,
                option,
                "-Dredis.port=" + redis.port(),
                "-Dmongo.port=" + mongo.port(),
                "-Dpostgres.port=" + postgresPort);
    }

    @ParameterizedTest
    @CsvSource({
        "redis, lettuce-",
        "eagerRedis, lettuce-",
        "lettuce, lettuce-",
        "r2dbc, reactor-tcp-",
        "mongo, EventLoopGroup-",
        "grpc, grpc-own-"
    })
    void stallAfterTheDriversReplyIsLogged(String handler, String loop) throws IOException {
        assertThat(stall(consumer, client, handler)).contains(loop);
    }

    @Test
    void grpcKeepsTheApplicationOffItsLoopsByDefault() {
        assertThat(client.read("/grpcThreads"))
                .contains("server=grpc-default-executor-", "client=grpc-default-executor-");
    }

    @Test
    void redisIsWatchedAfterARestartAndAnUnusedFactoryGetsNoLoops() throws IOException {
        try (Consumer restarted = run("-Drestart=true")) {
            Client second = new Client(Integer.parseInt(restarted
                    .awaitOutput("(?s)started on port.*started on port (\\d+)")
                    .group(1)));

            stall(restarted, second, "redis");
            stall(restarted, second, "eagerRedis");

            assertThat(restarted.output())
                    .contains("The unused factory has a pool")
                    .doesNotContainPattern("The unused factory has a pool: .*EventLoop");
        }
    }

    /** Holds the handler until the log names it, and returns the thread that it ran on. */
    private static String stall(Consumer consumer, Client client, String handler) throws IOException {
        try (Upstream upstream = new Upstream()) {
            var stalled = client.get(upstream.via("/" + handler));
            upstream.hold(1);
            String thread = consumer.awaitOutput(
                            "(\\S+) has been stalled for \\d+ ms \\(io\\) in DriverController#" + handler + " ")
                    .group(1);
            upstream.release();
            assertThat(Client.body(stalled)).isEqualTo(thread);
            return thread;
        }
    }
}
