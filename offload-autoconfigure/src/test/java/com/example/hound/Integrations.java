package com.example.hound;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.context.annotation.Bean;
import reactor.blockhound.integration.BlockHoundIntegration;

/** An application's own BlockHound configuration, as a bean. */
public class Integrations {

    public static final List<String> CALLBACK_SAW = new CopyOnWriteArrayList<>();

    @Bean
    BlockHoundIntegration houseRules() {
        return builder -> builder.allowBlockingCallsInside(Handlers.class.getName(), "lazyBean")
                .markAsBlocking(Calls.class, "compute", "()V")
                .blockingMethodCallback(method -> CALLBACK_SAW.add(method.getName()));
    }
}
