/** Starts servers in JVMs of their own, and reads what they cost. */
@NullMarked
package dev.offload.benchmarks.process;

import org.jspecify.annotations.NullMarked;
