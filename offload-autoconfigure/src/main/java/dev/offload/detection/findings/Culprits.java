package dev.offload.detection.findings;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/**
 * Finds the application's code on a stack. It loads no application class and takes no lock, so any thread may call it.
 */
public final class Culprits {

    private final List<String> applicationPrefixes;

    /** Each package stands for its subpackages too. There may be none. */
    public Culprits(Collection<String> applicationPackages) {
        applicationPrefixes =
                applicationPackages.stream().map(name -> name + ".").toList();
    }

    /** {@code stack} is innermost first, as the JVM gives it. */
    public Culprit find(StackTraceElement[] stack) {
        return find(List.of(stack));
    }

    Culprit find(List<StackTraceElement> frames) {
        if (frames.stream().anyMatch(this::inApplicationPackage)) {
            return new Culprit(frames, this::inApplicationPackage);
        }
        return new Culprit(frames, guessApplication(frames));
    }

    /** The longer prefix decides, as the application's package may be inside a library's, or contain it. */
    private boolean inApplicationPackage(StackTraceElement frame) {
        String type = frame.getClassName();
        for (String prefix : applicationPrefixes) {
            if (type.startsWith(prefix) && prefix.length() > Libraries.prefixLength(type)) {
                return !Libraries.isGenerated(type);
            }
        }
        return false;
    }

    /**
     * Reactor calls the application, and the application calls drivers. So of the unfamiliar code that runs above the
     * nearest operator, the outermost is the application's.
     */
    private static Predicate<StackTraceElement> guessApplication(List<StackTraceElement> frames) {
        String entry = null;
        for (StackTraceElement frame : frames) {
            if (isUnfamiliar(frame)) {
                entry = frame.getClassName();
            } else if (entry != null && Libraries.isOperator(frame.getClassName())) {
                break;
            }
        }
        if (entry == null) {
            return frame -> false;
        }
        String owner = owner(entry);
        return frame -> isUnfamiliar(frame) && owner(frame.getClassName()).equals(owner);
    }

    private static boolean isUnfamiliar(StackTraceElement frame) {
        return Libraries.prefixLength(frame.getClassName()) == 0 && !Libraries.isGenerated(frame.getClassName());
    }

    /** The first two parts of the package: {@code com.example}. */
    private static String owner(String type) {
        int first = type.indexOf('.');
        int second = type.indexOf('.', first + 1);
        return type.substring(0, Math.max(0, Math.max(first, second)));
    }
}
