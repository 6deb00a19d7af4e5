package dev.offload.offloading.netty;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReactorNettySupportTest {
    @ParameterizedTest
    @CsvSource({
        "reactor-netty-core, 1.2.18, true",
        "reactor-netty-core, 1.3.8, true",
        "reactor-netty-core, 1.4.0-M1, true",
        "reactor-netty-core, , true",
        ", , true",
        "shop, 2.0.0, true",
        "reactor-netty-core, 1.3.9, false",
        "reactor-netty-core, 1.3.10, false",
        "reactor-netty-core, 1.4.0, false",
        "reactor-netty-core, 1.10.1, false",
        "reactor-netty-core, 2.0.0, false"
    })
    void guardIsOffOnlyForVersionsThatAreKnownToBeFixed(String title, String version, boolean guarded) {
        assertThat(ReactorNettySupport.mayLoseRequests(title, version)).isEqualTo(guarded);
    }
}
