package dev.offload.benchmarks.process;

import dev.offload.benchmarks.server.Server;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One way to set up a server. */
public record Variant(String name, Set<Jars> jars, List<Class<?>> sources, List<String> properties) {

    public static Variant webFlux(String name, Class<?>... sources) {
        return new Variant(name, Set.of(Jars.WEBFLUX), List.of(sources), List.of());
    }

    public static Variant servlet(String name, Class<?>... sources) {
        return new Variant(name, Set.of(Jars.SERVLET), List.of(sources), List.of());
    }

    public Variant named(String other) {
        return new Variant(other, jars, sources, properties);
    }

    public Variant withStarter() {
        return with(Jars.STARTER).with(Jars.CONTEXT);
    }

    public Variant with(Jars more) {
        return new Variant(name, Set.copyOf(plus(jars, List.of(more))), sources, properties);
    }

    public Variant with(Class<?> source) {
        return new Variant(name, jars, plus(sources, List.of(source)), properties);
    }

    public Variant with(String... more) {
        return new Variant(name, jars, sources, plus(properties, List.of(more)));
    }

    List<String> command(List<String> jvmFlags) {
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        command.addAll(jvmFlags);
        command.addAll(List.of("-cp", Jars.classPath(jars), Server.class.getName()));
        command.add(
                "--spring.main.sources=" + sources.stream().map(Class::getName).collect(Collectors.joining(",")));
        properties.forEach(property -> command.add("--" + property));
        return command;
    }

    private static <T> List<T> plus(Collection<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
