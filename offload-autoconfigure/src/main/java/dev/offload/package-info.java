/** Offload's API. The packages below this one are internal, and change without notice. */
@NullMarked
package dev.offload;

import org.jspecify.annotations.NullMarked;
