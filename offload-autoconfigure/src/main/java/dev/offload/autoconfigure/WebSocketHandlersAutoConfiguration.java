package dev.offload.autoconfigure;

import dev.offload.offloading.webflux.ServerSupport;
import dev.offload.offloading.websocket.WebSocketEntryPoint;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.annotation.Order;
import org.springframework.web.reactive.socket.WebSocketHandler;

/** {@code @Blocking} on WebFlux's WebSocket handlers. */
@AutoConfiguration(after = WebFluxHandlersAutoConfiguration.class)
@ConditionalOnClass(WebSocketHandler.class)
public final class WebSocketHandlersAutoConfiguration {

    @Bean
    @Order(10)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static WebSocketEntryPoint offloadWebSocketEntryPoint(ObjectProvider<ServerSupport> server) {
        return new WebSocketEntryPoint(server.getIfAvailable(() -> new ServerSupport() {}));
    }
}
