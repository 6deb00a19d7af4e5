package dev.offload.detection.findings;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.core.type.classreading.MetadataReaderFactory;
import org.springframework.core.type.classreading.SimpleMetadataReaderFactory;
import org.springframework.util.ClassUtils;

/** Finds classes by the simple name under which warnings print them. It loads none. */
final class SimpleNames {

    private final PathMatchingResourcePatternResolver resources;
    private final MetadataReaderFactory classFiles = new SimpleMetadataReaderFactory();
    private final List<String> applicationPrefixes;

    SimpleNames(@Nullable ClassLoader loader, List<String> applicationPrefixes) {
        this.resources = new PathMatchingResourcePatternResolver(loader);
        this.applicationPrefixes = applicationPrefixes;
    }

    /** The full names of the application's classes called {@code name} or, if it has none, of the libraries'. */
    Set<String> find(String name) {
        Set<String> own = find(name, applicationPrefixes);
        return own.isEmpty() ? find(name, List.of("")) : own;
    }

    private Set<String> find(String name, List<String> prefixes) {
        Set<String> found = new TreeSet<>();
        try {
            for (String prefix : prefixes) {
                String folder = ClassUtils.convertClassNameToResourcePath(prefix);
                for (Resource file : resources.getResources("classpath*:" + folder + "**/*" + name + ".class")) {
                    String fileName = String.valueOf(file.getFilename());
                    if (fileName.equals(name + ".class") || fileName.endsWith("$" + name + ".class")) {
                        found.add(classFiles
                                .getMetadataReader(file)
                                .getClassMetadata()
                                .getClassName());
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("The class path cannot be searched for " + name + ".", e);
        }
        return found;
    }
}
