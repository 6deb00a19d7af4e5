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
    private final Set<Site> annotated = new HashSet<>();

    /** Adds a handler whose body is {@code method} of the class named {@code type}. */
    public void add(Handler handler, String type, String method) {
        byName.merge(handler.name(), handler, HandlerIndex::onLoopIfEitherIs);
        // Beans that inherit one method look alike on a stack, so its frames take the name of the class that has it.
        bySite.merge(
                new Site(type, method),
                handler,
                (known, other) -> known.name().equals(other.name())
                        ? onLoopIfEitherIs(known, other)
                        : new Handler(MethodNames.of(type, method), known.kind(), known.library(), null));
    }

    /** Lets every method of a class with one purpose, such as a filter's, stand for {@code handler}. */
    public void addClass(Handler handler, String type) {
        byClass.put(type, handler);
    }

    /** Notes a method that {@code @Blocking} offloads, whether or not it is a handler. */
    public void addAnnotated(String type, String method) {
        annotated.add(new Site(type, method));
    }

    boolean isAnnotated(StackTraceElement frame) {
        return annotated.contains(Site.of(frame));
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
        Handler served = ofRequest == null ? null : byName.get(ofRequest);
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
        boolean inherited = found != null && found.isMapped() && !byName.containsKey(found.name());
        return served != null && (found == null || inherited) ? served : found;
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
