package com.example.mvc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

/** The slice's annotation moved in Boot 4, so each generation has a subclass. */
abstract class SliceChecks {

    @Autowired
    private MockMvcTester mvc;

    @Test
    void handlerThatReturnsAValueRunsInPlaceWithTheRequestId() {
        assertThat(mvc.get().uri("/value").header("X-Request-Id", "r-1"))
                .hasStatusOk()
                .bodyText()
                .contains("thread=" + Thread.currentThread().getName() + " ", "requestId=r-1 ");
    }

    @Test
    void handlerThatReturnsAMonoRunsOnItsScheduler() {
        assertThat(mvc.get().uri("/mono").header("X-Request-Id", "r-1"))
                .hasStatusOk()
                .bodyText()
                .contains("thread=offload-files-", "requestId=r-1 ");
    }
}
