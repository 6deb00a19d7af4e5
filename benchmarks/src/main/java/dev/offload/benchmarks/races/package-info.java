/** jcstress tests of the ways in which a call can end. */
@NullMarked
package dev.offload.benchmarks.races;

import org.jspecify.annotations.NullMarked;
