package dev.offload.detection.watchdog;

import static dev.offload.detection.findings.AsyncLog.printable;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.offload.detection.findings.Advice;
import dev.offload.detection.findings.Culprit;

/** The wording of a stall in the log. */
final class StallMessages {

    private StallMessages() {}

    /** {@code tense} is "has been" or "was". */
    static String headline(Thread thread, String tense, long nanos, Classification classification) {
        Sample sample = classification.sample();
        return printable(thread.getName()) + " " + tense + " stalled for " + NANOSECONDS.toMillis(nanos) + " ms ("
                + classification.cause().tag() + ")"
                + (sample != null && classification.named() ? " in " + place(sample.culprit()) : "")
                + ".";
    }

    static String blocksRepeatedly(Thread thread, Sample sample) {
        return printable(thread.getName()) + " is repeatedly blocked ("
                + sample.cause().tag() + ") in " + place(sample.culprit()) + "." + details(sample, sample.cause());
    }

    private static String place(Culprit culprit) {
        return culprit.sharedInfrastructure().orElseGet(() -> culprit + culprit.serving());
    }

    /** The fix, the stack, and the holder of the lock. */
    static String details(Classification classification) {
        Sample sample = classification.sample();
        return sample == null ? "" : details(sample, classification.cause());
    }

    private static String details(Sample sample, Cause cause) {
        String fix = cause.isFault()
                ? Advice.forCulprit(sample.culprit())
                : "Look for a class initialiser that does not return, or for a process that gets no CPU.";
        String text = "\nAll other work on this thread has to wait. " + fix
                + sample.culprit().stackText();
        Sample.Holder holder = sample.holder();
        if (holder == null) {
            return text;
        }
        return text + "\nThe lock is held by thread \"" + printable(holder.thread()) + "\""
                + (holder.position().stack().isEmpty() ? "" : ", in " + holder.position()) + "."
                + holder.position().stackText();
    }
}
