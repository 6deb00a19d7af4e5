/** The properties, and the wiring of each concern. Internal. */
@NullMarked
package dev.offload.autoconfigure;

import org.jspecify.annotations.NullMarked;
