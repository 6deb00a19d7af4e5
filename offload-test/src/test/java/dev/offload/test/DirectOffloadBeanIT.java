package dev.offload.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.offloading.call.Offloaders;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.autoconfigure.OverrideAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** The slices' annotations moved in Boot 4, so this has the one that makes each of them a slice. */
@SpringJUnitConfig(DirectOffloadBeanIT.Config.class)
@OverrideAutoConfiguration(enabled = false)
class DirectOffloadBeanIT {

    @Import(DirectOffload.class)
    static class Config {}

    @Test
    void takesThePlaceOfTheSlicesOffloadBean(ApplicationContext context) {
        assertThat(context.getBeansOfType(Offloaders.class)).hasSize(1);
        assertThat(context.getBean(Offload.class)).isInstanceOf(DirectOffload.class);
    }
}
