/** The annotation on beans, and the audit of it at start-up. Internal. */
@NullMarked
package dev.offload.method;

import org.jspecify.annotations.NullMarked;
