/**
 * Installs BlockHound through its builder, and turns its callbacks into findings. Internal. The detector reaches
 * BlockHound's types only after {@code Prerequisites} has passed, so it works without the jar.
 */
@NullMarked
package dev.offload.detection.blockhound;

import org.jspecify.annotations.NullMarked;
