/** A long overload with disconnects, late bodies and errors, and the audit of its counts. */
@NullMarked
package dev.offload.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
