/** The one way onto a scheduler, shared by the annotation, routes and the Offload bean. Internal. */
@NullMarked
package dev.offload.hop;

import org.jspecify.annotations.NullMarked;
