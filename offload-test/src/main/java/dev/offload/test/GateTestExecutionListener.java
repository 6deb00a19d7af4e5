package dev.offload.test;

import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.TestExecutionListener;

/**
 * Fails a test during which the application blocked an event loop. It has no order, and so comes last: it ends the test
 * before {@code @DirtiesContext} closes the context.
 */
final class GateTestExecutionListener implements TestExecutionListener {

    private static final String RUNNING = RunningTest.class.getName();

    private record RunningTest(Gate gate, TestFindings findings) {}

    @Override
    public void beforeTestMethod(TestContext test) {
        Gate gate = test.getApplicationContext().getBean(Gate.class);
        test.setAttribute(RUNNING, new RunningTest(gate, gate.begin()));
    }

    @Override
    public void afterTestMethod(TestContext test) {
        if (test.removeAttribute(RUNNING) instanceof RunningTest(Gate gate, TestFindings findings)) {
            gate.end(findings);
            if (!allowsBlocking(test)) {
                findings.assertNone();
            }
        }
    }

    private static boolean allowsBlocking(TestContext test) {
        return AnnotatedElementUtils.hasAnnotation(test.getTestMethod(), AllowBlocking.class)
                || TestContextAnnotationUtils.hasAnnotation(test.getTestClass(), AllowBlocking.class);
    }
}
