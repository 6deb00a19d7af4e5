/** Sends heartbeats to event loops, samples those that are late, and reports their stalls. Internal. */
@NullMarked
package dev.offload.detection.watchdog;

import org.jspecify.annotations.NullMarked;
