/** WebFlux's WebSocket handlers. */
@NullMarked
package dev.offload.offloading.websocket;

import org.jspecify.annotations.NullMarked;
