/** What crosses a hop: thread-locals, the MDC, the locale and the user. Internal. */
@NullMarked
package dev.offload.offloading.context;

import org.jspecify.annotations.NullMarked;
