package dev.offload.detection.findings;

import dev.offload.util.MethodNames;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** A method inside which blocking is accepted: all its overloads, and the lambdas that it declares. */
record AllowEntry(String type, String method) {

    private static final String NAME = "\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*";
    private static final Pattern FORM =
            Pattern.compile("(" + NAME + "(?:\\." + NAME + ")*)#(" + NAME + "|<init>|<clinit>)");

    static AllowEntry parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw invalid(text, "each entry must read com.example.Type#method, with no parameters or wildcards");
        }
        return new AllowEntry(parts.group(1), parts.group(2));
    }

    /** The entry that covers {@code frame}. */
    static AllowEntry of(StackTraceElement frame) {
        return new AllowEntry(frame.getClassName(), declaring(frame.getMethodName()));
    }

    /** Checks that a stack can ever show this method, and spells a nested class as a stack does. */
    AllowEntry resolve(@Nullable ClassLoader loader) {
        Class<?> found;
        try {
            found = ClassUtils.forName(type, loader);
        } catch (ClassNotFoundException e) {
            throw invalid(toString(), "there is no class " + type + ". Give its full name");
        }
        if (!method.startsWith("<")
                && Arrays.stream(found.getDeclaredMethods())
                        .noneMatch(own -> own.getName().equals(method) && !Modifier.isAbstract(own.getModifiers()))) {
            throw invalid(toString(), "that class does not implement " + method + ". Name the class that has its body");
        }
        return new AllowEntry(found.getName(), method);
    }

    boolean matches(StackTraceElement frame) {
        return frame.getClassName().equals(type)
                && (frame.getMethodName().equals(method)
                        || declaring(frame.getMethodName()).equals(method));
    }

    private static String declaring(String frameMethod) {
        // javac names a constructor's lambdas lambda$new$0, and a static initialiser's lambda$static$0.
        String name = MethodNames.of("", frameMethod).substring(1);
        return switch (name) {
            case "new" -> "<init>";
            case "static" -> "<clinit>";
            default -> name;
        };
    }

    @Override
    public String toString() {
        return type + "#" + method;
    }

    private static IllegalArgumentException invalid(String entry, String problem) {
        return new IllegalArgumentException("offload.blockhound.allow has '" + entry + "', but " + problem + ".");
    }
}
