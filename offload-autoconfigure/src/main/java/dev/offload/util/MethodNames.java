package dev.offload.util;

import java.util.regex.Pattern;

/** The form in which meters and logs name a method: {@code OrderController#place}. */
public final class MethodNames {

    private static final String LAMBDA = "lambda$";
    private static final Pattern UNNAMED = Pattern.compile("(?:\\$\\d+)*(?:\\$\\$.*)?$");

    private MethodNames() {}

    /** Takes the names as a stack frame has them. A lambda counts as the method that declares it. */
    public static String of(String className, String methodName) {
        return simpleName(className) + "#" + declaringMethod(methodName);
    }

    /** {@code com.example.OrderController#place}. */
    public static String qualified(String className, String methodName) {
        return qualifiedName(className) + "#" + declaringMethod(methodName);
    }

    /** A generated or anonymous class takes the name of the class that it belongs to. */
    public static String qualifiedName(String className) {
        return UNNAMED.matcher(className).replaceFirst("");
    }

    /** The class as {@link #of} prints it. */
    public static String simpleName(String className) {
        String name = className.substring(className.lastIndexOf('.') + 1);
        int generated = name.indexOf("$$");
        String[] nesting = (generated > 0 ? name.substring(0, generated) : name).split("\\$", -1);
        for (int i = nesting.length - 1; i > 0; i--) {
            // A local class is "1Name". An anonymous one is a bare number, and takes the name of the class around it.
            String own = nesting[i].replaceFirst("^\\d+", "");
            if (!own.isEmpty()) {
                return own;
            }
        }
        return nesting[0];
    }

    /** The method itself, or the one that declares it if it is a lambda. */
    public static String declaringMethod(String methodName) {
        // javac writes lambda$place$0, and Kotlin place$lambda$0.
        String name = methodName.startsWith(LAMBDA) ? methodName.substring(LAMBDA.length()) : methodName;
        int suffix = name.indexOf('$');
        return suffix > 0 ? name.substring(0, suffix) : name;
    }
}
