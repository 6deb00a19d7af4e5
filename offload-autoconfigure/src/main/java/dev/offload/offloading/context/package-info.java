/** The thread-locals that a request carries, and the accessors through which Reactor sets and clears them. */
@NullMarked
package dev.offload.offloading.context;

import org.jspecify.annotations.NullMarked;
