package com.example.command;

import com.example.common.Archive;
import com.example.common.Where;
import dev.offload.Offload;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;

@SpringBootApplication
@Import(Archive.class)
public class Application {

    /** Leaves the context open: the JVM ends only if nothing of the library's keeps it alive. */
    public static void main(String[] args) {
        ConfigurableApplicationContext context = SpringApplication.run(Application.class, args);
        Offload offload = context.getBean(Offload.class);
        System.out.println("bean: " + context.getBean(Archive.class).load().block());
        System.out.println("call: " + offload.call(Where::now).block());
        System.out.println(
                "stream: " + offload.stream(() -> Stream.generate(Where::now)).blockFirst());
        System.out.println("executor: "
                + CompletableFuture.supplyAsync(Where::now, offload.executor()).join());
    }
}
