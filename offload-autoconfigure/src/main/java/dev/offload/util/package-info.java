/** Small helpers that offloading and detection share. */
@NullMarked
package dev.offload.util;

import org.jspecify.annotations.NullMarked;
