package dev.offload.detection.findings;

import java.util.List;

/**
 * One kind of blocking call at one place, for one handler.
 *
 * @param call the JDK method that was called: {@code Thread#sleep}
 * @param handler the handler, route, filter or listener that was being served: {@code OrderController#place}
 * @param culprit the innermost application method: {@code OrderRepository#save}
 * @param count how often it was detected, which may be several times for one long read
 * @param stack the trimmed stack of the first time
 */
public record Finding(String call, String handler, String culprit, String location, long count, List<String> stack) {

    Finding plusOne() {
        return new Finding(call, handler, culprit, location, count + 1, stack);
    }
}
