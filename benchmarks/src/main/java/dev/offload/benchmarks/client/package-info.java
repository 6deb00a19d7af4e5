/** An HTTP client for loads that wrk cannot make. */
@NullMarked
package dev.offload.benchmarks.client;

import org.jspecify.annotations.NullMarked;
