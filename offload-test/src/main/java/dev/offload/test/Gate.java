package dev.offload.test;

import dev.offload.detection.blockhound.BlockingCallDetector;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Hands the blocking calls that one context's detector finds to the tests that are running in that context. */
final class Gate {

    private final BlockingCallDetector detector;
    private final Set<TestFindings> running = ConcurrentHashMap.newKeySet();

    Gate(BlockingCallDetector detector) {
        this.detector = detector;
        detector.addListener(call -> running.forEach(findings -> findings.add(call)));
    }

    TestFindings begin() {
        TestFindings findings = new TestFindings();
        running.add(findings);
        return findings;
    }

    /** Returns once {@code findings} has every call that has ended so far. */
    void end(TestFindings findings) {
        try {
            detector.flush();
        } finally {
            running.remove(findings);
        }
    }
}
