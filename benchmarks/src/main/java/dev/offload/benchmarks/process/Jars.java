package dev.offload.benchmarks.process;

import java.io.File;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Parts of the harness's class path that a server gets only if it asks for them. */
public enum Jars {
    STARTER("offload-spring-boot-.*|blockhound-.*"),
    CONTEXT("context-propagation-.*"),
    WEBFLUX(".*webflux.*|.*netty.*"),
    SERVLET(".*webmvc.*|.*tomcat.*|.*servlet.*"),
    TOOLS("(jmh|jcstress|jna|jopt|commons-math3).*");

    private final Pattern names;

    Jars(String names) {
        this.names = Pattern.compile(names);
    }

    static String classPath(Set<Jars> wanted) {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(jar -> Arrays.stream(values()).noneMatch(part -> !wanted.contains(part) && part.has(jar)))
                .sorted()
                .collect(Collectors.joining(File.pathSeparator));
    }

    private boolean has(String jar) {
        return names.matcher(new File(jar).getName()).matches();
    }
}
