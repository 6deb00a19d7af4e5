/** Keeps annotated methods stubbable on a Mockito spy. */
@NullMarked
package dev.offload.offloading.mockito;

import org.jspecify.annotations.NullMarked;
