/** Brings the results of asynchronous clients back to the scheduler of the call that asked for them. */
@NullMarked
package dev.offload.offloading.client;

import org.jspecify.annotations.NullMarked;
