/** JMH benchmarks. */
@NullMarked
package dev.offload.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
