package dev.offload.offloading.rsocket;

import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.MethodRule;
import dev.offload.offloading.method.Problem;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.messaging.simp.annotation.support.SimpAnnotationMethodMessageHandler;

/** STOMP has no hook for a method's thread, so only a proxy can offload its handlers. */
public record StompRule(ListableBeanFactory beans) implements MethodRule {

    @Override
    public @Nullable Problem check(BlockingMethod method) {
        boolean staysInPlace = !method.isAsync()
                && MessageEntryPoint.isMappedByStomp(method.method())
                && beans.getBeanNamesForType(SimpAnnotationMethodMessageHandler.class, true, false).length > 0;
        return staysInPlace
                ? method.problem(
                        "STOMP runs a handler that returns a plain value on its inbound channel's own thread.",
                        "Return a CompletableFuture or a Mono to run it on the scheduler. Otherwise remove @Blocking,"
                                + " or exempt it with @NonBlocking: that thread may block.")
                : null;
    }
}
