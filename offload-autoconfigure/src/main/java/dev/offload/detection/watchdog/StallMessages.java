package dev.offload.detection.watchdog;

import static dev.offload.detection.findings.AsyncLog.printable;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.offload.detection.findings.Advice;

/** The wording of a stall in the log. */
final class StallMessages {

    private StallMessages() {}

    /** {@code tense} is "has been" or "was". */
    static String headline(Thread thread, String tense, long nanos, Classification classification) {
        Sample sample = classification.sample();
        return printable(thread.getName()) + " " + tense + " stalled for " + NANOSECONDS.toMillis(nanos) + " ms ("
                + classification.cause().tag() + ")"
                + (sample != null && classification.named() ? " in " + sample.culprit() : "")
                + ".";
    }

    /** The fix, the stack, and the holder of the lock. */
    static String details(Classification classification) {
        Sample sample = classification.sample();
        if (sample == null) {
            return "";
        }
        String fix = classification.cause().isFault()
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
