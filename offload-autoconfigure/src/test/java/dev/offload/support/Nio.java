package dev.offload.support;

import org.springframework.context.annotation.Bean;
import org.springframework.http.client.ReactorResourceFactory;
import reactor.netty.http.HttpResources;

/** A component that puts the server on the NIO transport, as on a system for which Netty has no native one. */
public class Nio {
    @Bean
    ReactorResourceFactory nioResources() {
        ReactorResourceFactory resources = new ReactorResourceFactory();
        resources.setUseGlobalResources(false);
        resources.setLoopResources(useNative -> HttpResources.get().onServer(false));
        return resources;
    }
}
