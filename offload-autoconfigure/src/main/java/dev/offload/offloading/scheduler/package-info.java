/** Admission, queues and threads. Internal. */
@NullMarked
package dev.offload.offloading.scheduler;

import org.jspecify.annotations.NullMarked;
