/** Spring Security: the user in offloaded code, and method security on annotated methods. */
@NullMarked
package dev.offload.offloading.security;

import org.jspecify.annotations.NullMarked;
