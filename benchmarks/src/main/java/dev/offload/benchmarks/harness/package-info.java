/** Runs the scenarios and reports them. */
@NullMarked
package dev.offload.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
