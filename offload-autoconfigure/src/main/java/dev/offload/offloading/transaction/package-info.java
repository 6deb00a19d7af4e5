/** Thread-bound transactions around annotated methods. */
@NullMarked
package dev.offload.offloading.transaction;

import org.jspecify.annotations.NullMarked;
