/** Names for the application's methods, and the search for them on a stack. Internal. */
@NullMarked
package dev.offload.detection.findings;

import org.jspecify.annotations.NullMarked;
