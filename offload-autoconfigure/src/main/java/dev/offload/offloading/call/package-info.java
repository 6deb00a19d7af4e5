/** The one way onto a scheduler, shared by the annotation, routes and the Offload bean. Internal. */
@NullMarked
package dev.offload.offloading.call;

import org.jspecify.annotations.NullMarked;
