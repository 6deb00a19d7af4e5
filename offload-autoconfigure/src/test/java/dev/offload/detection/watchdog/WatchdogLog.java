package dev.offload.detection.watchdog;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import dev.offload.support.App;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;

/** What the watchdog logs. Open it after the application has started, as that resets the loggers. */
public final class WatchdogLog extends UnsynchronizedAppenderBase<ILoggingEvent> implements AutoCloseable {

    volatile Runnable afterEach = () -> {};

    private final Logger logger = (Logger) LoggerFactory.getLogger("dev.offload.watchdog");
    private final List<String> messages = new CopyOnWriteArrayList<>();

    public WatchdogLog() {
        setContext(logger.getLoggerContext());
        start();
        logger.addAppender(this);
    }

    /** Each starts with its level. */
    public List<String> containing(String text) {
        return messages.stream().filter(message -> message.contains(text)).toList();
    }

    public String await(String text) {
        return Stalls.eventually()
                .until(() -> containing(text), found -> !found.isEmpty())
                .get(0);
    }

    /** Holds a request for {@code path} until a message has {@code text}, and then lets it succeed. */
    String awaitDuring(App app, String path, String text, Runnable release) {
        var response = app.getAsync(path);
        try {
            return await(text);
        } finally {
            release.run();
            assertThat(response.join().statusCode()).isEqualTo(200);
        }
    }

    @Override
    protected void append(ILoggingEvent event) {
        messages.add(event.getLevel() + " " + event.getFormattedMessage());
        afterEach.run();
    }

    @Override
    public void close() {
        logger.detachAppender(this);
    }
}
