/** A WebFlux service whose health endpoint one slow handler stalls. Start with {@link ReportController}. */
@NullMarked
package dev.offload.sample;

import org.jspecify.annotations.NullMarked;
