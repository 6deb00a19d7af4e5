/** Heartbeats to the threads that must not block, and the cause and culprit of each stall. Internal. */
@NullMarked
package dev.offload.detection.watchdog;

import org.jspecify.annotations.NullMarked;
