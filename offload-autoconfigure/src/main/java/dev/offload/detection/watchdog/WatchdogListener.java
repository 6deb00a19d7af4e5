package dev.offload.detection.watchdog;

/** Receives what the watchdog measures, on the watchdog's thread. Every name is from a bounded set. */
public interface WatchdogListener {

    /** Called before any other event of the group, and possibly again. */
    void watching(String group);

    void lag(String group, long nanos);

    void stallEnded(String group, String cause, String culprit, long nanos);

    /** An estimate of further time for which the handler has blocked a loop of the group. */
    void blocked(String group, String cause, String handler, long nanos);
}
