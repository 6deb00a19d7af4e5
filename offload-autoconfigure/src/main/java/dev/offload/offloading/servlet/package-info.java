/** {@code @Blocking} on Spring MVC's handlers. */
@NullMarked
package dev.offload.offloading.servlet;

import org.jspecify.annotations.NullMarked;
