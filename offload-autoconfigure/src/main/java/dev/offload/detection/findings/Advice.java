package dev.offload.detection.findings;

/** The fix that a warning gives for code that holds up an event loop, whichever detector found it. */
public final class Advice {

    private Advice() {}

    public static String forCulprit(Culprit culprit) {
        String handler = culprit.isKnown() ? "the handler" : "the handler that leads here";
        return "Annotate " + handler + " with @Blocking, or wrap the call in Offload.call.";
    }
}
