package dev.offload.detection.watchdog;

import java.util.List;

/**
 * The watchdog's part of the endpoint. It holds nothing from any request.
 *
 * @param inProgress oldest first
 * @param stalls those that have ended, longest total first
 */
public record WatchdogReport(
        boolean enabled, long thresholdMillis, List<Group> groups, List<InProgress> inProgress, List<Stalls> stalls) {

    /** {@code loops} counts the threads that have started. */
    public record Group(String name, long loops) {}

    public record InProgress(
            String handler,
            String culprit,
            String cause,
            String group,
            long ageMillis,
            String location,
            List<String> stack) {}

    /** The location and the stack are those of the longest one. */
    public record Stalls(
            String handler,
            String culprit,
            String cause,
            String group,
            long count,
            long totalMillis,
            long maxMillis,
            String location,
            List<String> stack) {}
}
