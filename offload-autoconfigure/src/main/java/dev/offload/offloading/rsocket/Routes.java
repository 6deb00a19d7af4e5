package dev.offload.offloading.rsocket;

import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.BlockingMethods;
import io.rsocket.Payload;
import io.rsocket.frame.FrameType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.messaging.Message;
import org.springframework.messaging.handler.CompositeMessageCondition;
import org.springframework.messaging.handler.DestinationPatternsMessageCondition;
import org.springframework.messaging.handler.HandlerMethod;
import org.springframework.messaging.rsocket.MetadataExtractor;
import org.springframework.messaging.rsocket.annotation.support.RSocketFrameTypeMessageCondition;
import org.springframework.messaging.rsocket.annotation.support.RSocketMessageHandler;
import org.springframework.messaging.support.GenericMessage;
import org.springframework.util.MimeType;
import org.springframework.util.MimeTypeUtils;
import org.springframework.util.RouteMatcher;
import org.springframework.util.StringUtils;

/** Finds the annotated method that a frame is for, by the message handler's own conditions. */
final class Routes {
    private final RSocketMessageHandler handler;
    private final BlockingMethods methods;

    Routes(RSocketMessageHandler handler, BlockingMethods methods) {
        this.handler = handler;
        this.methods = methods;
    }

    boolean hasAnnotatedMethods() {
        return handler.getHandlerMethods().values().stream().anyMatch(mapped -> annotated(mapped) != null);
    }

    /** Null too for a frame that cannot be routed, which the message handler then reports in its own way. */
    @Nullable
    BlockingMethod find(String metadataType, Payload payload, FrameType type) {
        RouteMatcher.Route route;
        try {
            route = routeOf(metadataType, payload);
        } catch (RuntimeException malformed) {
            return null;
        }
        Message<?> message = new GenericMessage<>(
                payload,
                Map.of(
                        DestinationPatternsMessageCondition.LOOKUP_DESTINATION_HEADER, route,
                        RSocketFrameTypeMessageCondition.FRAME_TYPE_HEADER, type));
        return bestOf(handler.getDestinationLookup().getOrDefault(route.value(), List.of()), message)
                .or(() -> bestOf(handler.getHandlerMethods().keySet(), message))
                .map(handler.getHandlerMethods()::get)
                .map(this::annotated)
                .orElse(null);
    }

    private RouteMatcher.Route routeOf(String metadataType, Payload payload) {
        MimeType mimeType = StringUtils.hasText(metadataType)
                ? MimeTypeUtils.parseMimeType(metadataType)
                : handler.getDefaultMetadataMimeType();
        Object route = handler.getMetadataExtractor().extract(payload, mimeType).get(MetadataExtractor.ROUTE_KEY);
        return Objects.requireNonNull(handler.getRouteMatcher()).parseRoute(route == null ? "" : (String) route);
    }

    private static Optional<CompositeMessageCondition> bestOf(
            Collection<CompositeMessageCondition> mappings, Message<?> message) {
        return mappings.stream()
                .flatMap(mapping -> Stream.ofNullable(mapping.getMatchingCondition(message))
                        .map(match -> Map.entry(mapping, match)))
                .min((a, b) -> a.getValue().compareTo(b.getValue(), message))
                .map(Map.Entry::getKey);
    }

    private @Nullable BlockingMethod annotated(HandlerMethod mapped) {
        return methods.findInHandler(
                mapped.getMethod(),
                mapped.getBeanType(),
                () -> mapped.createWithResolvedBean().getBean());
    }
}
