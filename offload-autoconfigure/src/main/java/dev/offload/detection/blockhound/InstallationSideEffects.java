package dev.offload.detection.blockhound;

import java.lang.reflect.Executable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;
import reactor.core.scheduler.Schedulers;

/**
 * Explains two things that happen when BlockHound is installed into a running JVM, and that its API cannot prevent.
 * Create it before the installation, and ask it afterwards.
 */
final class InstallationSideEffects {

    private final List<String> runningThreads = Thread.getAllStackTraces().keySet().stream()
            .filter(Schedulers::isNonBlockingThread)
            .map(Thread::getName)
            .sorted()
            .toList();

    private final List<Class<?>> typesWithParameterNames;

    InstallationSideEffects(ApplicationContext context) {
        typesWithParameterNames = Stream.of(context.getBeanDefinitionNames())
                .<Class<?>>map(name -> context.getType(name, false))
                .filter(Objects::nonNull)
                .<Class<?>>map(ClassUtils::getUserClass)
                .distinct()
                .filter(InstallationSideEffects::hasParameterNames)
                .toList();
    }

    List<String> describe() {
        List<String> notes = new ArrayList<>();
        // BlockHound asks once whether a thread is non-blocking, and while it installs, the answer is always no.
        if (!runningThreads.isEmpty()) {
            notes.add("The threads " + runningThreads + " were started before BlockHound, which never watches one that"
                    + " was active during its installation. Turn BlockHound on in the first context of this JVM.");
        }
        // Java 17 drops the names when an agent changes a class that is already loaded.
        List<String> changed = typesWithParameterNames.stream()
                .filter(type -> !hasParameterNames(type))
                .map(Class::getName)
                .toList();
        if (!changed.isEmpty()) {
            notes.add("A BlockHoundIntegration names " + changed + ", whose parameter names this JVM has therefore"
                    + " dropped. Spring can no longer bind their arguments by name. Use offload.blockhound.allow for"
                    + " these classes, put the names in the annotations, or run on Java 25.");
        }
        return notes;
    }

    private static boolean hasParameterNames(Class<?> type) {
        try {
            return Stream.<Executable[]>of(type.getDeclaredConstructors(), type.getDeclaredMethods())
                    .flatMap(Stream::of)
                    .anyMatch(member -> member.getParameterCount() > 0 && member.getParameters()[0].isNamePresent());
        } catch (NoClassDefFoundError e) {
            // A bean that is never created may refer to a library that is absent.
            return false;
        }
    }
}
