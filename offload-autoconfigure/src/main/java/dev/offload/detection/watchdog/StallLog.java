package dev.offload.detection.watchdog;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.offload.detection.findings.AsyncLog;
import dev.offload.detection.findings.Culprit;
import dev.offload.util.BoundedNames;
import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Decides what is logged: a culprit's first stall in full, then a line or two each interval. */
final class StallLog {

    private static final String LOGGER = "dev.offload.watchdog.Watchdog";
    private static final int MAX_SUBJECTS = 200;

    private final Timing timing;
    private final AsyncLog writer = new AsyncLog(LoggerFactory.getLogger(LOGGER), "offload-watchdog-log");
    private final BoundedNames names = new BoundedNames(MAX_SUBJECTS);
    private final Map<String, Repeats> subjects = new LinkedHashMap<>();
    private long intervalStart = System.nanoTime();
    private boolean failureLogged;

    StallLog(Timing timing) {
        this.timing = timing;
    }

    synchronized void stalling(Stall stall, long nanos) {
        Classification classification = stall.classification();
        boolean stuck = nanos >= timing.stuckAfter();
        if (!classification.warn() && !stuck) {
            return;
        }
        String subject = subject(classification);
        Repeats repeats = subjects.get(subject);
        if (repeats == null) {
            logInFull(stall, subject, "has been", nanos).stuckLogged = stuck;
        } else if (stuck && !repeats.stuckLogged) {
            repeats.stuckLogged = true;
            writer.submit(log -> log.warn(
                    "{} It has not recovered.",
                    StallMessages.headline(stall.thread, "has been", nanos, classification)));
        }
    }

    synchronized void ended(Stall stall, long nanos) {
        if (!stall.classification().warn()) {
            return;
        }
        String subject = subject(stall.classification());
        Repeats repeats = subjects.get(subject);
        if (repeats == null) {
            logInFull(stall, subject, "was", nanos);
        } else if (!subject.equals(stall.loggedAs)) {
            repeats.count++;
            repeats.nanos += nanos;
            repeats.longest = Math.max(repeats.longest, nanos);
        }
    }

    void blocksRepeatedly(Thread thread, Sample sample) {
        writer.submit(log -> log.warn("{}", StallMessages.blocksRepeatedly(thread, sample)));
    }

    void nothingToWatch() {
        writer.submit(
                log -> log.info("The watchdog has found no event loop to watch so far. It finds those of a Reactor"
                        + " Netty server, of WebClient beans and of Schedulers.parallel() once they are in use."
                        + " Declare any other EventLoopGroup as a bean."));
    }

    synchronized void failed(Throwable failure) {
        if (!failureLogged) {
            failureLogged = true;
            writer.submit(log -> log.warn("The watchdog met an error, and carries on.", failure));
        }
    }

    synchronized void summariseIfDue() {
        if (System.nanoTime() - intervalStart >= timing.logInterval()) {
            summarise();
        }
    }

    void close() {
        summarise();
        writer.close();
    }

    private synchronized void summarise() {
        long now = System.nanoTime();
        long seconds = Math.max(1, NANOSECONDS.toSeconds(now - intervalStart));
        intervalStart = now;
        failureLogged = false;
        subjects.replaceAll((subject, repeats) -> {
            if (repeats.count > 0) {
                writer.submit(log -> log.warn(
                        "{} stalled an event loop {} more {} in the last {} s: {} ms in all, {} ms at worst.",
                        subject,
                        repeats.count,
                        repeats.count == 1 ? "time" : "times",
                        seconds,
                        NANOSECONDS.toMillis(repeats.nanos),
                        NANOSECONDS.toMillis(repeats.longest)));
            }
            return new Repeats();
        });
    }

    private Repeats logInFull(Stall stall, String subject, String tense, long nanos) {
        Classification classification = stall.classification();
        stall.loggedAs = subject;
        writer.submit(log -> log.warn(
                "{}{}",
                StallMessages.headline(stall.thread, tense, nanos, classification),
                StallMessages.details(classification)));
        return subjects.computeIfAbsent(subject, name -> new Repeats());
    }

    /** The name under which repeats are counted. Library code has no culprit, so its site tells it apart. */
    private String subject(Classification classification) {
        Sample sample = classification.sample();
        String name = classification.culprit();
        if (sample != null && classification.warn()) {
            Culprit culprit = sample.culprit();
            String own = culprit.isKnown() ? name : ("Library code " + sample.site()).strip();
            name = culprit.sharedInfrastructure().orElse(own + culprit.serving());
        }
        return names.admit(name + " (" + classification.cause().tag() + ")");
    }

    private static final class Repeats {
        long count;
        long nanos;
        long longest;
        boolean stuckLogged;
    }
}
