package dev.offload.detection.watchdog;

/** Hears what the watchdog measures, on the watchdog's thread. Every name is from a bounded set. */
public interface WatchdogListener {

    /** Comes before anything else about the group, and may come again. */
    void watching(String group);

    void lag(String group, long nanos);

    void stallEnded(String group, String cause, String culprit, long nanos);
}
