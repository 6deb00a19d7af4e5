package dev.offload.consumers;

import static dev.offload.consumers.Xml.children;
import static dev.offload.consumers.Xml.elements;
import static dev.offload.consumers.Xml.named;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.w3c.dom.Element;

/** A POM in the consumers' local repository. */
record Pom(Element project) {

    static final String GROUP = "dev.offload";
    static final String LIBRARY = "offload-spring-boot-autoconfigure";
    static final String VERSION = System.getProperty("offload.version");

    record Dependency(String group, String artifact, String version, String scope, boolean optional) {

        String jar() {
            return artifact + "-" + version + ".jar";
        }
    }

    static Path file(String group, String artifact, String version, String suffix) {
        return Path.of(
                System.getProperty("consumers.repository"),
                group.replace('.', '/'),
                artifact,
                version,
                artifact + "-" + version + suffix);
    }

    static Pom of(String group, String artifact, String version) {
        return new Pom(Xml.read(file(group, artifact, version, ".pom")));
    }

    /** The file names of the jars whose versions a Boot release manages. */
    static Set<String> jarsOfBoot(String boot) {
        return of("org.springframework.boot", "spring-boot-dependencies", boot)
                .managed()
                .map(Dependency::jar)
                .collect(Collectors.toSet());
    }

    List<String> sections() {
        return children(project).map(Element::getTagName).toList();
    }

    List<Dependency> dependencies() {
        return dependenciesIn("dependencies").toList();
    }

    private Stream<Dependency> managed() {
        return dependenciesIn("dependencyManagement")
                .flatMap(entry -> entry.scope().equals("import")
                        ? of(entry.group(), entry.artifact(), entry.version()).managed()
                        : Stream.of(entry));
    }

    private Stream<Dependency> dependenciesIn(String section) {
        return named(project, section)
                .flatMap(element -> elements(element.getElementsByTagName("dependency")))
                .map(entry -> new Dependency(
                        value(entry, "groupId"),
                        value(entry, "artifactId"),
                        value(entry, "version"),
                        value(entry, "scope"),
                        value(entry, "optional").equals("true")));
    }

    private String value(Element parent, String name) {
        String text =
                named(parent, name).map(Element::getTextContent).findFirst().orElse("");
        if (text.equals("${project.version}")) {
            return value(project, "version");
        }
        return text.startsWith("${")
                ? named(project, "properties")
                        .map(all -> value(all, text.substring(2, text.length() - 1)))
                        .findFirst()
                        .orElse(text)
                : text;
    }
}
