package dev.offload.detection.watchdog;

import static dev.offload.support.App.DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.netty.resources.LoopResources;

class SharedLoopsTest {

    private final AtomicInteger lookUps = new AtomicInteger();
    private LoopResources resources = create();
    private final SharedLoops loops = new SharedLoops("shared", () -> {
        lookUps.incrementAndGet();
        return resources;
    });

    @AfterEach
    void dispose() throws InterruptedException {
        resources.disposeLater(Duration.ZERO, DEADLINE).block(DEADLINE);
        for (Thread thread : Stalls.threadsNamed("shared-")) {
            thread.join(DEADLINE);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void findsALoopOnEitherTransportAndStartsNoOther(boolean useNative) throws Exception {
        Thread thread = startLoop(useNative);

        assertThat(loops.loopOf(thread)).isNotNull();
        assertThat(Stalls.threadsNamed("shared-")).containsExactly(thread);
    }

    @Test
    void otherThreadsDoNotCreateTheResources() throws Exception {
        Thread acceptor =
                resources.onServerSelect(false).submit(Thread::currentThread).get();

        assertThat(loops.loopOf(acceptor)).isNull();
        assertThat(loops.loopOf(new Thread(() -> {}, "shared-nio-1"))).isNull();
        assertThat(lookUps).hasValue(0);
    }

    @Test
    void loopThatIsShuttingDownDoesNotCreateThemAgain() throws Exception {
        EventLoop loop = resources.onServer(false).next();
        Thread thread = loop.submit(Thread::currentThread).get();
        loops.loopOf(thread);

        loop.submit(() -> {
                    resources.disposeLater(Duration.ZERO, DEADLINE).subscribe();
                    assertThat(loops.loopOf(thread).isOpen()).isFalse();
                })
                .get();

        assertThat(lookUps).hasValue(1);
    }

    @Test
    void followsResourcesThatWereReplaced() throws Exception {
        loops.loopOf(startLoop(false));
        dispose();
        resources = create();

        assertThat(loops.loopOf(startLoop(false)).isOpen()).isTrue();
    }

    private static LoopResources create() {
        return LoopResources.create("shared", 1, 4, true);
    }

    private Thread startLoop(boolean useNative) throws Exception {
        return resources.onServer(useNative).submit(Thread::currentThread).get();
    }
}
