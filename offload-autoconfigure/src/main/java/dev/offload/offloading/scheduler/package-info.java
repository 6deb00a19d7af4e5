/** Bounded pools: permits, the wait queue and worker threads. */
@NullMarked
package dev.offload.offloading.scheduler;

import org.jspecify.annotations.NullMarked;
