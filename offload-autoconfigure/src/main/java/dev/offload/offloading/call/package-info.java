/** The one way onto a scheduler: calls, and the {@code Mono} and {@code Flux} operators that run a source in one. */
@NullMarked
package dev.offload.offloading.call;

import org.jspecify.annotations.NullMarked;
