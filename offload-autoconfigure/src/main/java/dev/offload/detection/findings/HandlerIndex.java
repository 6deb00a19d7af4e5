package dev.offload.detection.findings;

import dev.offload.util.MethodNames;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The application's handlers, by the stack frames that they appear as. It is filled once, at start-up, and only read
 * after that, so its size is bounded by the application's methods.
 */
public final class HandlerIndex {

    private final Map<String, Handler> byName = new TreeMap<>();
    private final Map<Site, Handler> bySite = new HashMap<>();
    private final Map<String, Handler> byClass = new HashMap<>();
    private final Map<Site, Boolean> annotated = new HashMap<>();
    private final Set<String> inherited = new HashSet<>();
    private final Set<String> ambiguous = new HashSet<>();

    /** For handlers whose classes all differ in their simple names. */
    public HandlerIndex() {}

    /** {@code handlerTypes} are the full names of the classes that have handlers. */
    public HandlerIndex(Collection<String> handlerTypes) {
        Set<String> seen = new HashSet<>();
        handlerTypes.stream()
                .map(MethodNames::qualifiedName)
                .distinct()
                .map(MethodNames::simpleName)
                .filter(name -> !seen.add(name))
                .forEach(ambiguous::add);
    }

    /** {@code OrderController#place}, with the class's full name if its simple name fits two classes with handlers. */
    public String nameOf(String type, String method) {
        return ambiguous.contains(MethodNames.simpleName(type))
                ? MethodNames.qualified(type, method)
                : MethodNames.of(type, method);
    }

    /** Adds a handler whose body is {@code method} of the class named {@code type}. */
    public void add(Handler handler, String type, String method) {
        byName.merge(handler.name(), handler, HandlerIndex::onLoopIfEitherIs);
        bySite.merge(new Site(type, method), handler, (known, other) -> {
            if (known.name().equals(other.name())) {
                return onLoopIfEitherIs(known, other);
            }
            // Beans that inherit one method look alike on a stack, so its frames take the name of the class that has
            // it.
            String name = nameOf(type, method);
            inherited.add(name);
            return new Handler(name, known.kind(), known.library(), null);
        });
    }

    /** Lets every method of a class with one purpose, such as a filter's, stand for {@code handler}. */
    public void addClass(Handler handler, String type) {
        byClass.put(type, handler);
    }

    /** Notes whether {@code @Blocking} offloads a method, which need not be a handler. */
    public void addMethod(String type, String method, boolean offloaded) {
        annotated.merge(new Site(type, method), offloaded, Boolean::logicalAnd);
    }

    /** A frame does not tell overloads apart, so all of them must have the annotation. */
    boolean isAnnotated(StackTraceElement frame) {
        return annotated.getOrDefault(Site.of(frame), false);
    }

    /** Sorted by name. */
    public Collection<Handler> all() {
        return Collections.unmodifiableCollection(byName.values());
    }

    /**
     * The handler that a stack is serving. Work that a handler has deferred runs without the handler's frame, and
     * belongs to {@code ofRequest}: the handler of the request on the thread, if that is known.
     */
    @Nullable
    Handler find(List<StackTraceElement> frames, @Nullable String ofRequest) {
        Handler served = ofRequest == null ? null : withFullName(ofRequest);
        Handler found = null;
        boolean direct = true;
        for (StackTraceElement frame : frames) {
            if (Libraries.isOperator(frame.getClassName())) {
                if (found != null) {
                    break;
                }
                direct = false;
            }
            Handler handler = at(frame);
            // Beyond an operator, a library's filter has only passed the request on.
            if (handler != null && (direct || !handler.library()) && (found == null || replaces(handler, found))) {
                found = handler;
            }
        }
        boolean shared = found != null && found.isMapped() && inherited.contains(found.name());
        return served != null && (found == null || shared) ? served : found;
    }

    private @Nullable Handler withFullName(String name) {
        int separator = name.indexOf('#');
        return byName.get(nameOf(name.substring(0, separator), name.substring(separator + 1)));
    }

    /** A handler that another one calls is its helper, unless the caller only routes or is a library's. */
    private static boolean replaces(Handler outer, Handler inner) {
        return (!outer.library() || inner.library()) && (outer.kind() == Handler.Kind.MAPPED || !inner.isMapped());
    }

    private @Nullable Handler at(StackTraceElement frame) {
        Handler handler = bySite.get(Site.of(frame));
        return handler != null ? handler : byClass.get(frame.getClassName());
    }

    private static Handler onLoopIfEitherIs(Handler overload, Handler other) {
        return overload.scheduler() == null ? overload : other;
    }

    private record Site(String type, String method) {

        static Site of(StackTraceElement frame) {
            String type = frame.getClassName();
            // Kotlin compiles a suspending lambda in Orders#place to the class Orders$place$1.
            if (frame.getMethodName().equals("invokeSuspend")) {
                String owner = type.replaceFirst("(\\$\\d+)+$", "");
                int method = owner.lastIndexOf('$');
                if (method > 0) {
                    return new Site(owner.substring(0, method), owner.substring(method + 1));
                }
            }
            return new Site(type, MethodNames.declaringMethod(frame.getMethodName()));
        }
    }
}
