package dev.offload.detection.findings;

import dev.offload.util.MethodNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The innermost application method on one stack, and the handler that it was serving. */
public final class Culprit {

    /** The name and the location where no frame is the application's. */
    public static final String UNKNOWN = "unknown";

    private static final int TOP_FRAMES = 8;
    private static final int MAX_LINES = 40;

    private final List<StackTraceElement> frames;
    private final Predicate<StackTraceElement> application;
    private final @Nullable StackTraceElement frame;
    private final HandlerIndex handlers;
    private final @Nullable Handler handler;

    Culprit(
            List<StackTraceElement> frames,
            Predicate<StackTraceElement> application,
            HandlerIndex handlers,
            @Nullable String ofRequest) {
        this.handlers = handlers;
        this.handler = handlers.find(frames, ofRequest);
        this.frames = frames;
        this.application = application;
        this.frame = frames.stream().filter(application).findFirst().orElse(null);
    }

    public boolean isKnown() {
        return frame != null;
    }

    Optional<StackTraceElement> frame() {
        return Optional.ofNullable(frame);
    }

    /** {@code OrderController#place}. */
    public String name() {
        return frame == null ? UNKNOWN : MethodNames.of(frame.getClassName(), frame.getMethodName());
    }

    /** The handler, route, filter or listener that the code was serving, as {@link Handler#name()} has it. */
    public String handler() {
        return handler == null ? UNKNOWN : handler.name();
    }

    @Nullable
    Handler servedHandler() {
        return handler;
    }

    /** Whether the call is inside something that all handlers share, such as a log appender, and so not the handler's. */
    public boolean isInSharedInfrastructure() {
        return infrastructure().isPresent();
    }

    /** The class of that shared component. */
    public Optional<String> sharedInfrastructure() {
        return infrastructure().map(Infrastructure::type);
    }

    Optional<Infrastructure> infrastructure() {
        int end = position();
        for (int i = end; i < frames.size() - 1; i++) {
            // An appender may be the application's own, and is then known by the library that calls it.
            if (isApplication(i) && Infrastructure.isAppender(frames.get(i))) {
                end = i + 2;
            }
        }
        return Infrastructure.in(frames.subList(0, end));
    }

    /** The first frame, from the culprit to the next operator, of a method that has {@code @Blocking}. */
    Optional<StackTraceElement> annotatedFrame() {
        return callers().stream()
                .takeWhile(caller -> !Libraries.isOperator(caller.getClassName()))
                .filter(handlers::isAnnotated)
                .findFirst();
    }

    /** The method of {@code caller}, named as a handler would be. */
    String nameOf(StackTraceElement caller) {
        return handlers.nameOf(caller.getClassName(), caller.getMethodName());
    }

    /** The class that an operator called, which names the component where no frame is the application's. */
    Optional<String> component() {
        return frames.subList(0, innermostOperator()).reversed().stream()
                .map(StackTraceElement::getClassName)
                .filter(type -> !Libraries.isGenerated(type) && !type.startsWith("java."))
                .findFirst();
    }

    /** The stack from the culprit outwards or, if there is none, from the innermost operator. */
    List<StackTraceElement> callers() {
        return frames.subList(position(), frames.size());
    }

    private int position() {
        return frame == null ? innermostOperator() : frames.indexOf(frame);
    }

    /** {@code " for OrderController#place"}, unless that is the culprit itself or has only called what all share. */
    public String serving() {
        return handler == null || handler().equals(name()) || isInSharedInfrastructure() ? "" : " for " + handler();
    }

    /** {@code OrderController.java:41}, or as much of it as the class was compiled with. */
    public String location() {
        if (frame == null || frame.getFileName() == null) {
            return UNKNOWN;
        }
        return frame.getFileName() + (frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "");
    }

    /** Whether no operator is between the culprit and the top of the stack. If one is, it only signalled a chain. */
    public boolean isDirect() {
        return frame != null && frames.indexOf(frame) < innermostOperator();
    }

    /**
     * The method that an operator called, which stays the same while the work moves between helper methods: the
     * outermost of the application's if {@link #isDirect()}, else a library's. Empty if an operator is on top.
     */
    public String entry() {
        boolean direct = isDirect();
        for (int i = innermostOperator() - 1; i >= 0; i--) {
            if (direct ? isApplication(i) : !Libraries.isGenerated(frames.get(i).getClassName())) {
                return MethodNames.of(
                        frames.get(i).getClassName(), frames.get(i).getMethodName());
            }
        }
        return "";
    }

    /**
     * At most 40 lines: the blocking call, then each application frame with its two neighbours. A frame reads
     * {@code at com.example.Type.method(Type.java:41)}, and a gap {@code ... 12 more}.
     */
    public List<String> stack() {
        List<String> lines = new ArrayList<>();
        int start = blockingCall();
        int top = frame == null ? start + MAX_LINES : Math.min(start + TOP_FRAMES, frames.indexOf(frame));
        int next = start;
        for (int i = start; i < frames.size() && lines.size() < MAX_LINES - 1; i++) {
            if (i < top || isApplication(i - 1) || isApplication(i) || isApplication(i + 1)) {
                if (i > next) {
                    lines.add("... " + (i - next) + " more");
                }
                lines.add("at " + withoutModule(frames.get(i)));
                next = i + 1;
            }
        }
        return List.copyOf(lines);
    }

    /** {@link #stack()} for the end of a log message: each line follows a line break and a tab. */
    public String stackText() {
        return String.join("", stack().stream().map(line -> "\n\t" + line).toList());
    }

    /** {@code OrderController#place (OrderController.java:41)}. */
    @Override
    public String toString() {
        return isKnown() ? name() + " (" + location() + ")" : "library code";
    }

    /** Skips the frames that BlockHound adds above the call: its callback, or the native method that it wraps. */
    private int blockingCall() {
        int start = 0;
        for (int i = 0; i < frames.size(); i++) {
            if (frames.get(i).getClassName().startsWith("reactor.blockhound.")
                    || frames.get(i).getMethodName().startsWith("$$BlockHound$$")) {
                start = i + 1;
            }
        }
        return start;
    }

    private int innermostOperator() {
        int index = 0;
        while (index < frames.size() && !Libraries.isOperator(frames.get(index).getClassName())) {
            index++;
        }
        return index;
    }

    private boolean isApplication(int index) {
        return index >= 0 && index < frames.size() && application.test(frames.get(index));
    }

    private static StackTraceElement withoutModule(StackTraceElement frame) {
        return new StackTraceElement(
                frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber());
    }
}
