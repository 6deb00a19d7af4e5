/**
 * Test support. With this package on the class path, a Spring test fails if the application blocks an event loop while
 * it runs.
 */
@NullMarked
package dev.offload.test;

import org.jspecify.annotations.NullMarked;
