package dev.offload.detection.blockhound;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.support.Postgres;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("blockhound")
class BlockHoundFindingsIT extends FindingsContract {

    @Override
    String detector() {
        return "blockhound";
    }

    @Test
    void failModeLeavesAPooledPostgresConnectionUsable() {
        startShop(
                "offload.blockhound.mode=fail",
                "spring.datasource.url=" + Postgres.url(),
                "spring.datasource.hikari.maximum-pool-size=1");
        get("/count-offloaded");

        for (int i = 0; i < 5; i++) {
            assertThat(app.get("/count").statusCode()).isEqualTo(500);
            assertThat(app.get("/count-offloaded").body()).isEqualTo("1");
        }
    }
}
