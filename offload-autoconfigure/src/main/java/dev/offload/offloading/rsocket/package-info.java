/** RSocket's controller methods, and STOMP's, which share their annotation. */
@NullMarked
package dev.offload.offloading.rsocket;

import org.jspecify.annotations.NullMarked;
