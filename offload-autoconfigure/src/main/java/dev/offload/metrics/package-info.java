/** Meters and the actuator endpoint. Internal. */
@NullMarked
package dev.offload.metrics;

import org.jspecify.annotations.NullMarked;
