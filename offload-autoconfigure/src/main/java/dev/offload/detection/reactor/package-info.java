/** Explains the error that Reactor throws for {@code block()} on a thread that must not block. Internal. */
@NullMarked
package dev.offload.detection.reactor;

import org.jspecify.annotations.NullMarked;
