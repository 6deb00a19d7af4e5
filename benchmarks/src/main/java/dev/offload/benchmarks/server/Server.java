package dev.offload.benchmarks.server;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs the classes that {@code spring.main.sources} names, until its standard input closes. */
@EnableAutoConfiguration
public final class Server {

    /** Printed with the port and the milliseconds since the JVM started. */
    public static final String READY = "READY";

    private Server() {}

    public static void main(String[] args) throws IOException {
        ConfigurableApplicationContext context = SpringApplication.run(Server.class, args);
        System.out.println(READY + " " + context.getEnvironment().getProperty("local.server.port") + " "
                + ManagementFactory.getRuntimeMXBean().getUptime());
        // However the harness ends, its servers go with it.
        System.in.transferTo(OutputStream.nullOutputStream());
        System.exit(0);
    }
}
