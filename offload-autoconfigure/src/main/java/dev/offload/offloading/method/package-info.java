/** Finding, checking and advising annotated methods, and the contract for a kind of entry point. */
@NullMarked
package dev.offload.offloading.method;

import org.jspecify.annotations.NullMarked;
