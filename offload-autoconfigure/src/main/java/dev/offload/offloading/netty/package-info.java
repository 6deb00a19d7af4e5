/** What Reactor Netty needs when a request's work leaves its event loop. */
@NullMarked
package dev.offload.offloading.netty;

import org.jspecify.annotations.NullMarked;
