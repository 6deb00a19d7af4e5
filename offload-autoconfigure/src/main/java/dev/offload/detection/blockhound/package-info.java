/**
 * Installs BlockHound and keeps its findings. Internal. The detector reaches BlockHound's types only through
 * {@code Installation}, so it works without the jar.
 */
@NullMarked
package dev.offload.detection.blockhound;

import org.jspecify.annotations.NullMarked;
