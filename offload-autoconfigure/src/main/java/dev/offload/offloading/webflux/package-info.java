/** Controllers, routes, request ids and the 503. Internal. */
@NullMarked
package dev.offload.offloading.webflux;

import org.jspecify.annotations.NullMarked;
