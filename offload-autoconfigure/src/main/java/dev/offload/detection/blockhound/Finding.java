package dev.offload.detection.blockhound;

import java.util.List;

/**
 * One kind of blocking call at one place.
 *
 * @param call the JDK method that was called: {@code Thread#sleep}
 * @param culprit the innermost application method: {@code OrderController#place}
 * @param count how often BlockHound intercepted it, which may be several times for one long read
 * @param stack the trimmed stack of the first time
 */
public record Finding(String call, String culprit, String location, long count, List<String> stack) {}
