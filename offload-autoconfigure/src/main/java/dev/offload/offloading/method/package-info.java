/** The annotation on beans, and the audit of it at start-up. Internal. */
@NullMarked
package dev.offload.offloading.method;

import org.jspecify.annotations.NullMarked;
