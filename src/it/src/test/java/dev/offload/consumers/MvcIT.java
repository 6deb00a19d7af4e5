package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.FieldSource;

@ParameterizedClass
@FieldSource(Boot.EACH)
class MvcIT extends RunningConsumer {

    @Parameter
    String boot;

    @Override
    Consumer run() throws IOException {
        return Consumer.run("mvc", boot);
    }

    @Test
    void handlerThatReturnsAValueRunsInPlaceWithTheRequestId() {
        assertThat(client.read("/value")).contains("thread=http-nio-", "requestId=r-1 ");
    }

    @Test
    void handlerThatReturnsAMonoRunsOnItsScheduler() {
        assertThat(client.read("/mono")).contains("thread=offload-files-", "requestId=r-1 ");
    }

    @Test
    void annotatedBeanMethodRunsOnItsScheduler() {
        assertThat(client.read("/bean")).contains("thread=offload-files-", "requestId=r-1 ");
    }
}
