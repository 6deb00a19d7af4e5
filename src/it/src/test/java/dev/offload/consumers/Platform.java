package dev.offload.consumers;

import dev.offload.support.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A Boot release and a Java release. */
record Platform(String boot, int java) {

    static final String ALL = "dev.offload.consumers.Platform#all";
    static final String OLDEST_BOOT = System.getProperty("boot.oldest");
    static final List<String> BOOTS = List.of(OLDEST_BOOT, System.getProperty("boot.newest"));

    static Stream<Platform> all() {
        return Stream.concat(onJava(17), onJava(25));
    }

    static Stream<Platform> onJava(int java) {
        return BOOTS.stream().map(boot -> new Platform(boot, java));
    }

    /** Java 17 is the JVM that runs the build, if that is one. */
    Path launcher() {
        String variable = "JAVA" + java + "_HOME";
        String home = Runtime.version().feature() == java ? System.getProperty("java.home") : System.getenv(variable);
        return Path.of(Programs.require(Optional.ofNullable(home), "Java " + java + " in " + variable), "bin", "java");
    }

    @Override
    public String toString() {
        return "Boot " + boot + " on Java " + java;
    }
}
