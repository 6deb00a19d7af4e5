/** Controllers, routes, request ids and the 503. Internal. */
@NullMarked
package dev.offload.web;

import org.jspecify.annotations.NullMarked;
