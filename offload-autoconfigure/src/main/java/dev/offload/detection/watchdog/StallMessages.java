package dev.offload.detection.watchdog;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

/** The wording of a stall in the log. */
final class StallMessages {

    private StallMessages() {}

    /** {@code tense} is "has been" or "was". */
    static String headline(Thread thread, String tense, long nanos, Verdict verdict) {
        Sample sample = verdict.sample();
        return printable(thread.getName()) + " " + tense + " stalled for " + NANOSECONDS.toMillis(nanos) + " ms ("
                + verdict.cause().tag() + ")" + (sample != null && verdict.named() ? " in " + sample.culprit() : "")
                + ".";
    }

    /** The fix, the stack, and the holder of the lock. */
    static String details(Verdict verdict) {
        Sample sample = verdict.sample();
        if (sample == null) {
            return "";
        }
        String text = "\nAll other work on this thread has to wait. " + fix(verdict.cause(), sample)
                + sample.culprit().stackText();
        Sample.Holder holder = sample.holder();
        if (holder == null) {
            return text;
        }
        return text + "\nThe lock is held by thread \"" + printable(holder.thread()) + "\""
                + (holder.position().stack().isEmpty() ? "" : ", in " + holder.position()) + "."
                + holder.position().stackText();
    }

    /** A thread's name can come from a request. */
    static String printable(String name) {
        return name.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    }

    private static String fix(Cause cause, Sample sample) {
        if (!cause.isFault()) {
            return "Look for a class initialiser that does not return, or for a process that gets no CPU.";
        }
        if (!sample.culprit().isKnown()) {
            return "Annotate the handler that leads here with @Blocking, or wrap the call in Offload.call.";
        }
        return "Annotate the handler with @Blocking, or wrap the call in Offload.call.";
    }
}
