package dev.offload.detection.handlers;

import dev.offload.detection.findings.Handler.Kind;
import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethod;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ClassUtils;

/** Recognises handlers. It goes by names, as any of these libraries may be absent. */
final class HandlerKinds {

    private static final String SPRING = "org.springframework.";
    private static final String FUNCTIONS = SPRING + "web.reactive.function.server.";

    private static final String[] MAPPINGS = {
        SPRING + "web.bind.annotation.RequestMapping",
        SPRING + "web.service.annotation.HttpExchange",
        SPRING + "graphql.data.method.annotation.SchemaMapping",
        SPRING + "graphql.data.method.annotation.BatchMapping",
        SPRING + "graphql.data.federation.EntityMapping",
        SPRING + "messaging.handler.annotation.MessageMapping",
        SPRING + "messaging.rsocket.annotation.ConnectMapping",
        SPRING + "messaging.rsocket.service.RSocketExchange"
    };

    private static final String[] LISTENERS = {
        SPRING + "context.event.EventListener",
        SPRING + "scheduling.annotation.Scheduled",
        // Kafka's, RabbitMQ's and JMS's listener annotations are composed of this one.
        SPRING + "messaging.handler.annotation.MessageMapping"
    };

    private static final Map<String, Callback> INTERFACES = Map.of(
            FUNCTIONS + "RouterFunction", new Callback("route", Kind.ROUTES),
            FUNCTIONS + "HandlerFunction", new Callback("handle", Kind.MAPPED),
            FUNCTIONS + "HandlerFilterFunction", new Callback("filter", Kind.FILTER),
            SPRING + "web.reactive.socket.WebSocketHandler", new Callback("handle", Kind.MAPPED),
            SPRING + "web.server.WebFilter", new Callback("filter", Kind.FILTER),
            SPRING + "cloud.gateway.filter.GlobalFilter", new Callback("filter", Kind.FILTER),
            SPRING + "cloud.gateway.filter.GatewayFilter", new Callback("filter", Kind.FILTER),
            SPRING + "cloud.gateway.filter.factory.GatewayFilterFactory", new Callback("apply", Kind.FILTER),
            SPRING + "context.ApplicationListener", new Callback("onApplicationEvent", Kind.LISTENER));

    private final Class<?> type;
    private final boolean controller;
    private final Set<Class<?>> interfaces;

    HandlerKinds(Class<?> type) {
        this.type = type;
        controller = Annotations.isController(type);
        interfaces = ClassUtils.getAllInterfacesForClassAsSet(type).stream()
                .flatMap(HandlerKinds::withSuperinterfaces)
                .collect(Collectors.toSet());
    }

    /** Whether it is a controller or a filter. Of a library's many beans, only these are worth a search. */
    boolean servesRequests() {
        return controller || callbacks().anyMatch(callback -> callback.kind() == Kind.FILTER);
    }

    /** Null if the method is no handler. */
    @Nullable
    Kind of(Method method) {
        if (controller && Annotations.has(method, MAPPINGS)) {
            return Kind.MAPPED;
        }
        Callback created = INTERFACES.get(method.getReturnType().getName());
        if (created != null && Annotations.isBeanMethod(method)) {
            return created.kind();
        }
        return callbacks()
                .filter(callback -> callback.method().equals(method.getName()))
                .map(Callback::kind)
                .findFirst()
                .orElseGet(() -> bySignature(method));
    }

    private @Nullable Kind bySignature(Method method) {
        if (isHandlerFunction(method)) {
            return Kind.MAPPED;
        }
        return method.getDeclaredAnnotations().length > 0 && Annotations.has(method, LISTENERS) ? Kind.LISTENER : null;
    }

    private boolean isHandlerFunction(Method method) {
        Class<?>[] parameters = method.getParameterTypes();
        // A suspend function has a continuation as its last parameter.
        return parameters.length == (KotlinDetector.isSuspendingFunction(method) ? 2 : 1)
                && parameters[0].getName().equals(FUNCTIONS + "ServerRequest")
                && BlockingMethod.returnTypeOf(type, method)
                        .getGeneric()
                        .toClass()
                        .getName()
                        .equals(FUNCTIONS + "ServerResponse");
    }

    private Stream<Callback> callbacks() {
        return interfaces.stream().flatMap(each -> Stream.ofNullable(INTERFACES.get(each.getName())));
    }

    private static Stream<Class<?>> withSuperinterfaces(Class<?> type) {
        return Stream.concat(
                Stream.of(type), Arrays.stream(type.getInterfaces()).flatMap(HandlerKinds::withSuperinterfaces));
    }

    private record Callback(String method, Kind kind) {}
}
