package dev.offload.consumers;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** An archive that the build has made. */
record Jar(Path path) {

    private static final String LIBRARIES = "BOOT-INF/lib/";

    /** The executable jar of a project in {@code src/it/consumers}. */
    static Jar of(String consumer, String boot) {
        return new Jar(
                Path.of(System.getProperty("consumers.directory"), consumer, "target", boot, consumer + "-1.jar"));
    }

    /** The library's own jar with this suffix, as the consumers resolve it. */
    static Jar ofLibrary(String suffix) {
        return new Jar(Pom.file(Pom.GROUP, Pom.LIBRARY, Pom.VERSION, suffix));
    }

    List<String> entries() throws IOException {
        try (ZipFile zip = new ZipFile(path.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }

    List<String> libraries() throws IOException {
        return entries().stream()
                .filter(name -> name.startsWith(LIBRARIES) && name.endsWith(".jar"))
                .map(name -> name.substring(LIBRARIES.length()))
                .toList();
    }

    byte[] read(String entry) throws IOException {
        try (ZipFile zip = new ZipFile(path.toFile())) {
            return zip.getInputStream(Objects.requireNonNull(zip.getEntry(entry), entry))
                    .readAllBytes();
        }
    }
}
