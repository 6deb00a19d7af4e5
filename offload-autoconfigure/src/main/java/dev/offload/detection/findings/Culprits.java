package dev.offload.detection.findings;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Finds the application's code on a stack. It loads no application class and takes no lock, so any thread may call it.
 */
public final class Culprits {

    private final List<String> applicationPrefixes;
    private volatile HandlerIndex handlers = new HandlerIndex();
    private volatile Supplier<RequestTracker> trackers = () -> RequestTracker.NONE;

    /** Each package stands for its subpackages too. There may be none. */
    public Culprits(Collection<String> applicationPackages) {
        applicationPrefixes =
                applicationPackages.stream().map(name -> name + ".").toList();
    }

    /** Until this is called, no stack has a handler. The index must not change afterwards. */
    public void setHandlers(HandlerIndex handlers) {
        this.handlers = handlers;
    }

    public Collection<Handler> handlers() {
        return handlers.all();
    }

    /** {@code trackers} supplies the tracker of the thread that calls it. */
    public void setRequestTrackers(Supplier<RequestTracker> trackers) {
        this.trackers = trackers;
    }

    public RequestTracker trackCurrentThread() {
        return trackers.get();
    }

    /** Whether the class of this name belongs to a library that is known. */
    public boolean isLibrary(String type) {
        return Libraries.prefixLength(type) > 0 && !inApplicationPackage(type);
    }

    /**
     * {@code stack} is innermost first, as the JVM gives it. If it shows no handler, the handler is that of the request
     * which the calling thread is working for.
     */
    public Culprit find(StackTraceElement[] stack) {
        return find(List.of(stack));
    }

    /** For the stack of another thread, which {@code request} tracks. */
    public Culprit find(StackTraceElement[] stack, RequestTracker request) {
        return find(List.of(stack), request);
    }

    Culprit find(List<StackTraceElement> frames) {
        return find(frames, trackCurrentThread());
    }

    private Culprit find(List<StackTraceElement> frames, RequestTracker request) {
        Handler handler = handlers.find(frames, request.handler());
        Predicate<StackTraceElement> application = frame -> inApplicationPackage(frame.getClassName());
        return new Culprit(
                frames, frames.stream().anyMatch(application) ? application : guessApplication(frames), handler);
    }

    /** The longer prefix decides, as the application's package may be inside a library's, or contain it. */
    private boolean inApplicationPackage(String type) {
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
