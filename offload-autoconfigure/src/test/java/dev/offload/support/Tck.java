package dev.offload.support;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.reactivestreams.Publisher;
import org.reactivestreams.tck.PublisherVerification;
import org.reactivestreams.tck.TestEnvironment;
import org.testng.SkipException;

/** Runs the required rules of the Reactive Streams TCK, which is written for TestNG, as JUnit tests. */
public final class Tck {

    private Tck() {}

    public static <T> Stream<DynamicTest> verify(
            long mostElements, LongFunction<Publisher<T>> publishers, Publisher<T> failing) {
        PublisherVerification<T> rules = new PublisherVerification<>(new TestEnvironment(5_000, 50, 10), 200) {
            @Override
            public Publisher<T> createPublisher(long elements) {
                return publishers.apply(elements);
            }

            @Override
            public Publisher<T> createFailedPublisher() {
                return failing;
            }

            @Override
            public long maxElementsFromPublisher() {
                return mostElements;
            }
        };
        return Arrays.stream(PublisherVerification.class.getMethods())
                .filter(rule -> rule.getName().matches("(required|stochastic)_.*"))
                .map(rule -> DynamicTest.dynamicTest(rule.getName(), () -> {
                    try {
                        rules.setUp();
                        rule.invoke(rules);
                    } catch (InvocationTargetException e) {
                        Assumptions.assumeFalse(
                                e.getCause() instanceof SkipException,
                                e.getCause().getMessage());
                        throw e.getCause();
                    }
                }));
    }
}
