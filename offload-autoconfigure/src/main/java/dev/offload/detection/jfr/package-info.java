/** Turns Flight Recorder's events into findings, where BlockHound cannot run. Internal. */
@NullMarked
package dev.offload.detection.jfr;

import org.jspecify.annotations.NullMarked;
