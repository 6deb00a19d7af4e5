/** Reads the application's handlers from its beans, so that a stack can be traced to one. Internal. */
@NullMarked
package dev.offload.detection.handlers;

import org.jspecify.annotations.NullMarked;
