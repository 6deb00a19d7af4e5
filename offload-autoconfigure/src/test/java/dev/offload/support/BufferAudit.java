package dev.offload.support;

import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import io.netty.buffer.ByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;

/** Netty's paranoid leak detection, while it is open. Open it after the application has set up its logging. */
public final class BufferAudit extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private final ResourceLeakDetector.Level usualLevel = ResourceLeakDetector.getLevel();
    private final List<String> faults = new CopyOnWriteArrayList<>();

    public BufferAudit() {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
        start();
        root.addAppender(this);
        // What earlier tests lost.
        collectFaults();
    }

    @Override
    protected void append(ILoggingEvent event) {
        String text = event.getFormattedMessage() + ThrowableProxyUtil.asString(event.getThrowableProxy());
        if (text.contains("LEAK:") || text.contains("IllegalReferenceCountException")) {
            faults.add(text);
        }
    }

    public void assertEachBufferWasReleasedOnce() {
        assertThat(collectFaults()).isEmpty();
    }

    /** Netty reports a leak at an allocation after the collector found it. A deliberate one shows that it has. */
    private List<String> collectFaults() {
        String marker = "deliberate-" + UUID.randomUUID();
        ByteBufAllocator.DEFAULT.directBuffer(1).touch(marker);
        eventually(() -> {
            System.gc();
            ByteBufAllocator.DEFAULT.directBuffer(1).release();
            assertThat(faults.removeIf(fault -> fault.contains(marker))).isTrue();
        });
        List<String> found = List.copyOf(faults);
        faults.clear();
        return found;
    }

    @Override
    public void close() {
        root.detachAppender(this);
        ResourceLeakDetector.setLevel(usualLevel);
    }
}
