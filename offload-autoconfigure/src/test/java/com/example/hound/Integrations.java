package com.example.hound;

import org.springframework.context.annotation.Bean;
import reactor.blockhound.integration.BlockHoundIntegration;

/** An application's own BlockHound configuration, as a bean. */
public class Integrations {

    @Bean
    BlockHoundIntegration houseRules() {
        return builder -> builder.allowBlockingCallsInside(Handlers.class.getName(), "lazyBean")
                .markAsBlocking(Calls.class, "compute", "()V");
    }
}
