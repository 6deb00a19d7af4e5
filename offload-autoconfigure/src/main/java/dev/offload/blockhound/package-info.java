/**
 * Installs BlockHound and keeps its findings. Internal. Only {@code Installation} and the classes behind it refer to
 * BlockHound's types, so the rest works without its jar.
 */
@NullMarked
package dev.offload.blockhound;

import org.jspecify.annotations.NullMarked;
