package dev.offload.offloading.mockito;

import static dev.offload.support.App.DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Blocking;
import dev.offload.autoconfigure.MethodsAutoConfiguration;
import dev.offload.autoconfigure.SchedulersAutoConfiguration;
import org.junit.jupiter.api.Test;
import org.mockito.Mockito;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;
import reactor.core.publisher.Mono;

@SpringJUnitConfig(SpyTest.Mailer.class)
@ImportAutoConfiguration({SchedulersAutoConfiguration.class, MethodsAutoConfiguration.class})
@DirtiesContext
class SpyTest {
    @MockitoSpyBean
    Mailer mailer;

    @Test
    void annotatedMethodOfASpyCanBeStubbedAndVerified() {
        Mockito.doReturn(Mono.just("stubbed")).when(mailer).send("x");

        assertThat(mailer.send("x").block(DEADLINE)).isEqualTo("stubbed");
        assertThat(mailer.send("y").block(DEADLINE)).startsWith("offload-default-");
        Mockito.verify(mailer).send("x");
        Mockito.verify(mailer).send("y");
    }

    @Test
    void argumentMatchersWork() {
        Mockito.doThrow(new ArithmeticException()).when(mailer).send(Mockito.anyString());

        assertThatThrownBy(() -> mailer.send("x").block(DEADLINE)).isInstanceOf(ArithmeticException.class);
    }

    static class Mailer {
        @Blocking
        public Mono<String> send(String message) {
            return Mono.just(Thread.currentThread().getName());
        }
    }
}
