/** The applications under load, with the starter and without it. */
@NullMarked
package dev.offload.benchmarks.server;

import org.jspecify.annotations.NullMarked;
