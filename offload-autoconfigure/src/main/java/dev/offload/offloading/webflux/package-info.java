/** {@code @Blocking} on WebFlux's controllers and routes. */
@NullMarked
package dev.offload.offloading.webflux;

import org.jspecify.annotations.NullMarked;
