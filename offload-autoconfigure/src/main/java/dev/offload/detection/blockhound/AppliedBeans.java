package dev.offload.detection.blockhound;

import java.lang.ref.WeakReference;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.context.ApplicationContext;

/** The integration beans that the JVM's one installation took. It keeps neither them nor their class loader. */
final class AppliedBeans {

    private final Set<String> names;
    private final WeakReference<ClassLoader> loader;

    AppliedBeans(Set<String> names, ApplicationContext context) {
        this.names = new TreeSet<>(names);
        loader = new WeakReference<>(context.getClassLoader());
    }

    /** What to tell a context that has the beans {@code wanted}. */
    Optional<String> note(Set<String> wanted, ApplicationContext context) {
        String once = "BlockHound installs once for each JVM, and did so with the BlockHoundIntegration beans " + names;
        if (!names.equals(wanted)) {
            return Optional.of(once + ". This context has " + new TreeSet<>(wanted) + ", and the difference has no"
                    + " effect. Start it in a JVM of its own, or use offload.blockhound.allow.");
        }
        if (!names.isEmpty() && loader.get() != context.getClassLoader()) {
            return Optional.of(once + ". If you have changed one since then, restart the JVM.");
        }
        return Optional.empty();
    }
}
