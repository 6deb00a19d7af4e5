/** Admission, queues and threads. Internal. */
@NullMarked
package dev.offload.scheduler;

import org.jspecify.annotations.NullMarked;
