package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;

/** The results of a class of example tests, by display name. */
record Outcomes(Map<String, TestExecutionResult> results) {

    static Outcomes of(Class<?> examples) {
        EngineExecutionResults run = EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(examples))
                .execute();
        assertThat(run.containerEvents().failed().list()).isEmpty();
        Map<String, TestExecutionResult> results = new LinkedHashMap<>();
        run.testEvents().finished().stream()
                .forEach(event -> results.put(
                        event.getTestDescriptor().getDisplayName().replace("()", ""),
                        event.getRequiredPayload(TestExecutionResult.class)));
        return new Outcomes(results);
    }

    void assertPassed(String... examples) {
        for (String example : examples) {
            assertThat(results).containsKey(example);
            assertThat(results.get(example).getThrowable()).as(example).isEmpty();
        }
    }

    Throwable failure(String example) {
        assertThat(results).containsKey(example);
        return results.get(example).getThrowable().orElseThrow(() -> new AssertionError(example + " passed"));
    }

    /** Returns the gate's message. */
    String assertBlockedBy(String example, String names) {
        assertThat(failure(example))
                .isInstanceOf(AssertionError.class)
                .hasMessageStartingWith("An event loop was blocked during this test, by " + names);
        return failure(example).getMessage();
    }
}
