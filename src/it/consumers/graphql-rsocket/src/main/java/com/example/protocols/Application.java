package com.example.protocols;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.graphql.client.RSocketGraphQlClient;
import org.springframework.messaging.rsocket.RSocketRequester;

@SpringBootApplication
public class Application {

    /** Is its own client. */
    public static void main(String[] args) {
        try (ConfigurableApplicationContext context = SpringApplication.run(Application.class, args)) {
            int port = context.getEnvironment().getRequiredProperty("local.rsocket.server.port", Integer.class);
            RSocketRequester rsocket =
                    context.getBean(RSocketRequester.Builder.class).tcp("127.0.0.1", port);
            RSocketGraphQlClient graphQl = context.getBean(RSocketGraphQlClient.Builder.class)
                    .tcp("127.0.0.1", port)
                    .build();
            System.out.println("message: "
                    + rsocket.route("where").retrieveMono(String.class).block());
            System.out.println("field: "
                    + graphQl.document("{ where }")
                            .retrieve("where")
                            .toEntity(String.class)
                            .block());
            rsocket.dispose();
            graphQl.stop().block();
        }
    }
}
