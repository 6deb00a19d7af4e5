/** Kotlin's {@code suspend} functions and {@code Flow}, whose coroutines resume as continuations of their call. */
@NullMarked
package dev.offload.offloading.kotlin;

import org.jspecify.annotations.NullMarked;
