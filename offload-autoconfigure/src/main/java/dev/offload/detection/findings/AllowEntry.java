package dev.offload.detection.findings;

import dev.offload.util.MethodNames;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.stereotype.Component;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** A method inside which blocking is accepted: all its overloads, and the lambdas that it declares. */
record AllowEntry(String type, String method) {

    private static final String NAME = "\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*";
    private static final Pattern FORM =
            Pattern.compile("(" + NAME + "(?:\\." + NAME + ")*)#(" + NAME + "|<init>|<clinit>)");
    private static final Pattern ANONYMOUS = Pattern.compile("(?:\\$\\d+)*");

    static AllowEntry parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw invalid(
                    text,
                    "each entry must read Type#method or com.example.Type#method, with no parameters or wildcards");
        }
        return new AllowEntry(parts.group(1), parts.group(2));
    }

    /** The entry that covers {@code frame}. */
    static AllowEntry of(StackTraceElement frame) {
        return new AllowEntry(frame.getClassName(), declaring(frame.getMethodName()));
    }

    /** Checks that a warning can ever show this method, and spells its class as a stack does. */
    AllowEntry resolve(@Nullable ClassLoader loader, SimpleNames names) {
        boolean printed = !type.contains(".");
        Class<?> found = load(printed ? fullName(names) : type, loader);
        // A handler is printed with its bean's class, which may inherit the method.
        boolean mayBeHandler = printed || AnnotatedElementUtils.hasAnnotation(found, Component.class);
        if (!method.startsWith("<") && !implementsMethod(found) && !(mayBeHandler && inheritsMethod(found))) {
            throw invalid(toString(), "that class does not implement " + method + ". Name the class that has its body");
        }
        return new AllowEntry(found.getName(), method);
    }

    private String fullName(SimpleNames names) {
        Set<String> candidates = names.find(type);
        if (candidates.size() > 1) {
            throw invalid(toString(), type + " fits " + candidates + ". Give the full name of one");
        }
        return candidates.stream().findAny().orElse(type);
    }

    private Class<?> load(String name, @Nullable ClassLoader loader) {
        try {
            return ClassUtils.forName(name, loader);
        } catch (ClassNotFoundException e) {
            throw invalid(toString(), "there is no class " + name + ". Correct the name, or remove the entry");
        }
    }

    private boolean implementsMethod(Class<?> found) {
        return Stream.concat(Stream.of(found), Stream.of(found.getNestMembers()))
                .filter(member -> isPartOf(found.getName(), member.getName()))
                .flatMap(member -> Stream.of(member.getDeclaredMethods()))
                .anyMatch(this::isBody);
    }

    private boolean inheritsMethod(Class<?> found) {
        return Stream.of(ReflectionUtils.getAllDeclaredMethods(found))
                .anyMatch(inherited -> inherited.getDeclaringClass() != Object.class && isBody(inherited));
    }

    private boolean isBody(Method candidate) {
        return candidate.getName().equals(method) && !Modifier.isAbstract(candidate.getModifiers());
    }

    /** Whether the call is inside this method, or is work that this handler has deferred. */
    boolean covers(List<StackTraceElement> frames, String handler) {
        return frames.stream().anyMatch(this::matches)
                || handler.equals(toString())
                || (handler.equals(MethodNames.of(type, method))
                        && frames.stream().noneMatch(this::isNamesake));
    }

    /** The handler's own proxy has its name too, and takes a transaction's connection before the method runs. */
    private boolean isNamesake(StackTraceElement frame) {
        return !Libraries.isGenerated(frame.getClassName())
                && MethodNames.of(frame.getClassName(), frame.getMethodName()).equals(MethodNames.of(type, method));
    }

    boolean matches(StackTraceElement frame) {
        return isPartOf(type, frame.getClassName())
                && (frame.getMethodName().equals(method)
                        || declaring(frame.getMethodName()).equals(method));
    }

    /** An anonymous class is printed as the class around it. */
    private static boolean isPartOf(String type, String candidate) {
        return candidate.startsWith(type)
                && ANONYMOUS.matcher(candidate.substring(type.length())).matches();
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
