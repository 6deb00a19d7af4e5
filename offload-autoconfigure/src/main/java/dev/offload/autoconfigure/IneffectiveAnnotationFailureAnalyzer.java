package dev.offload.autoconfigure;

import dev.offload.offloading.method.IneffectiveAnnotationException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows the audit's list in place of a stack trace. */
final class IneffectiveAnnotationFailureAnalyzer extends AbstractFailureAnalyzer<IneffectiveAnnotationException> {

    @Override
    protected FailureAnalysis analyze(Throwable failure, IneffectiveAnnotationException cause) {
        return new FailureAnalysis(cause.getMessage(), "Apply the fix that is given under each method.", cause);
    }
}
