/** Spring Cloud Gateway's filters. */
@NullMarked
package dev.offload.offloading.gateway;

import org.jspecify.annotations.NullMarked;
