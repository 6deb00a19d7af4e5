package dev.offload.offloading.method;

import dev.offload.offloading.call.Hops;
import dev.offload.offloading.method.BlockingMethod.Role;
import dev.offload.offloading.scheduler.Pools;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.beans.factory.ListableBeanFactory;
import reactor.core.publisher.Mono;

/** Everything that can keep the annotation on one method from taking effect. */
record MethodRules(BlockingMethods methods, ListableBeanFactory beans) {

    /** The bean that {@code @EnableReactiveMethodSecurity} defines. */
    private static final String REACTIVE_METHOD_SECURITY = "_reactiveMethodSecurityConfiguration";

    Stream<Problem> check(BlockingMethod method) {
        if (method.role() == Role.ROUTES) {
            return Stream.ofNullable(scheduler(method));
        }
        Problem shape = shape(method);
        return Stream.of(
                        scheduler(method),
                        shape,
                        ProxyRules.obstacle(method),
                        shape == null ? security(method) : null,
                        shape == null && RejoinAdvice.TRANSACTIONS ? TransactionRules.check(method, beans) : null)
                .filter(Objects::nonNull);
    }

    private @Nullable Problem scheduler(BlockingMethod method) {
        Hops hops = methods.hops.get();
        String annotation = "@Blocking(\"" + method.scheduler + "\")";
        if (hops.find(method.scheduler) == null) {
            return problem(method, annotation + " names no scheduler.", hops.adviceFor(method.scheduler));
        }
        boolean inPlace = methods.web == WebStack.SERVLET && method.role() != Role.BEAN_METHOD && !method.isAsync();
        if (inPlace && !Pools.key(method.scheduler).equals(Pools.DEFAULT)) {
            return problem(
                    method,
                    annotation + " has no effect, as Spring MVC runs this handler on the request's own thread.",
                    "Leave out the name, or return a CompletableFuture to run it on that scheduler.");
        }
        return null;
    }

    private static @Nullable Problem shape(BlockingMethod method) {
        Class<?> returned = method.method.getReturnType();
        boolean suspends = Arrays.stream(method.method.getParameterTypes())
                .anyMatch(type -> type.getName().equals("kotlin.coroutines.Continuation"));
        if (suspends || returned.getName().startsWith("kotlinx.coroutines.")) {
            return problem(
                    method,
                    "Kotlin's suspend functions, Flow and Deferred are not supported, as they resume on other threads.",
                    "Remove the annotation, and use withContext(offload.scheduler().asCoroutineDispatcher()) { ... },"
                            + " or flowOn with that dispatcher.");
        }
        if (Declarations.isBeanFactory(method.method)) {
            return problem(
                    method,
                    "it is a @Bean method that is not declared to return RouterFunction.",
                    "Annotate the bean's class or its methods instead.");
        }
        boolean producible = method.adapter == null
                ? method.role() == Role.HANDLER
                : returned.isInstance(method.adapter.fromPublisher(Mono.empty()));
        if (!producible) {
            return problem(
                    method,
                    "it returns " + returned.getSimpleName() + ", which cannot stand for a result that comes later.",
                    "Return a Mono, a Flux or a CompletableFuture, or annotate the handler that calls it. In a"
                            + " @Blocking class, exempt it with @NonBlocking.");
        }
        return null;
    }

    private @Nullable Problem security(BlockingMethod method) {
        if (Publisher.class.isAssignableFrom(method.method.getReturnType())
                || !beans.containsBean(REACTIVE_METHOD_SECURITY)
                || !(Declarations.isSecured(method.method) || Declarations.isSecured(method.type))) {
            return null;
        }
        return problem(
                method,
                "reactive method security can guard only a method that returns a Mono or a Flux.",
                "Return one, or use @EnableMethodSecurity in place of @EnableReactiveMethodSecurity.");
    }

    private static Problem problem(BlockingMethod method, String reason, String fix) {
        return new Problem(method.operation().name(), reason, fix);
    }
}
