/** What WebFlux and Spring MVC have in common: controllers, request ids and {@code Retry-After}. */
@NullMarked
package dev.offload.offloading.web;

import org.jspecify.annotations.NullMarked;
