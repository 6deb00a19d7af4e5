package dev.offload.detection.findings;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the application's code on a stack. It loads no application class and takes no lock, so any thread may call it.
 */
public final class Culprits {

    private final List<String> applicationPrefixes;
    private volatile HandlerIndex handlers = new HandlerIndex();
    private volatile Function<Thread, @Nullable String> requestHandlers = _ -> null;

    /** Each package stands for its subpackages too. There may be none. */
    public Culprits(Collection<String> applicationPackages) {
        applicationPrefixes =
                applicationPackages.stream().map(name -> name + ".").toList();
    }

    /** The application's packages, each with a dot at its end. */
    List<String> applicationPrefixes() {
        return applicationPrefixes;
    }

    /** Until this is called, no stack has a handler. The index must not change afterwards. */
    public void setHandlers(HandlerIndex handlers) {
        this.handlers = handlers;
    }

    public Collection<Handler> handlers() {
        return handlers.all();
    }

    /** Sets what answers {@link #handlerOfRequestOn}. */
    public void setRequestHandlers(Function<Thread, @Nullable String> requestHandlers) {
        this.requestHandlers = requestHandlers;
    }

    /**
     * {@code com.example.OrderController#place}. Null if the thread is working for no request, or for one that has not
     * been mapped to a handler.
     */
    public @Nullable String handlerOfRequestOn(Thread thread) {
        return requestHandlers.apply(thread);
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

    /** For the stack of another thread, with the {@link #handlerOfRequestOn} that thread. */
    public Culprit find(StackTraceElement[] stack, @Nullable String ofRequest) {
        return find(List.of(stack), ofRequest);
    }

    Culprit find(List<StackTraceElement> frames) {
        return find(frames, handlerOfRequestOn(Thread.currentThread()));
    }

    private Culprit find(List<StackTraceElement> frames, @Nullable String ofRequest) {
        Predicate<StackTraceElement> application = frame -> inApplicationPackage(frame.getClassName());
        return new Culprit(
                frames,
                frames.stream().anyMatch(application) ? application : guessApplication(frames),
                handlers,
                ofRequest);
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
