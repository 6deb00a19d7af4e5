/** The controller methods of Spring for GraphQL. */
@NullMarked
package dev.offload.offloading.graphql;

import org.jspecify.annotations.NullMarked;
