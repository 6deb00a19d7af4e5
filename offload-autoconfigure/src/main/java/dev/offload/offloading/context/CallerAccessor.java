package dev.offload.offloading.context;

import dev.offload.offloading.scheduler.TaskOwner;
import io.micrometer.context.ThreadLocalAccessor;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import reactor.core.scheduler.Schedulers;

/**
 * Puts a {@link Caller} on a thread, with its request id and MDC entries. Scopes nest, so each one is a frame on a stack
 * that remembers which MDC entries it added and which of the outer frame's it removed.
 */
final class CallerAccessor implements ThreadLocalAccessor<Caller> {
    private static final ThreadLocal<Frames> FRAMES = ThreadLocal.withInitial(CallerAccessor::newFrames);

    /** One entry for each live platform thread that has had a caller. */
    private static final Map<Thread, WeakReference<Frames>> BY_THREAD =
            Collections.synchronizedMap(new WeakHashMap<>());

    static @Nullable Caller current() {
        return FRAMES.get().caller();
    }

    static @Nullable Caller on(Thread thread) {
        if (thread.equals(Thread.currentThread())) {
            return current();
        }
        WeakReference<Frames> known = BY_THREAD.get(thread);
        Frames frames = known == null ? null : known.get();
        return frames == null ? null : frames.caller();
    }

    private static Frames newFrames() {
        Frames frames = new Frames();
        if (!Thread.currentThread().isVirtual()) {
            BY_THREAD.put(Thread.currentThread(), new WeakReference<>(frames));
        }
        return frames;
    }

    /** Drops the frames of scopes that an exception left open. */
    static void clear() {
        FRAMES.get().top = null;
        ServedRequests.announce();
    }

    static boolean isEventLoop() {
        // Loops that Reactor Netty did not create lack its marker.
        return Schedulers.isInNonBlockingThread()
                || Thread.currentThread().getClass().getName().startsWith("io.netty.");
    }

    /** The current caller, with the thread's whole MDC if the thread works for that caller alone. */
    static @Nullable Caller capture() {
        Frame frame = FRAMES.get().top;
        if (frame == null) {
            Map<String, String> mdc = isEventLoop() ? Map.of() : copyOfMdc();
            return mdc.isEmpty() ? null : new Caller(null, null, mdc);
        }
        Caller caller = frame.caller;
        TaskOwner owner = caller == null ? null : caller.owner();
        // Always a copy, so that a call can tell its own context from one that was captured on its thread.
        return caller == null || owner == null
                ? caller
                : new Caller(caller.request(), owner, owner.ownsCurrentThread() ? copyOfMdc() : caller.mdc());
    }

    private static Map<String, String> copyOfMdc() {
        return Objects.requireNonNullElse(MDC.getCopyOfContextMap(), Map.of());
    }

    @Override
    public Object key() {
        return Caller.KEY;
    }

    @Override
    public @Nullable Caller getValue() {
        return capture();
    }

    @Override
    public void setValue(Caller caller) {
        push(caller);
    }

    @Override
    public void setValue() {
        push(null);
    }

    @Override
    public void restore(Caller previous) {
        restore();
    }

    @Override
    public void restore() {
        Frames frames = FRAMES.get();
        Frame frame = frames.top;
        if (frame != null) {
            frames.top = frame.outer;
            frame.added.keySet().forEach(MDC::remove);
            frame.hidden.forEach(MDC::put);
            ServedRequests.announce();
        }
    }

    private static void push(@Nullable Caller caller) {
        Frames frames = FRAMES.get();
        Frame outer = frames.top;
        Frame frame = new Frame(outer, caller);
        frames.top = frame;
        ServedRequests.announce();
        if (outer != null) {
            outer.added.forEach(frame::hide);
        }
        if (caller != null) {
            caller.mdc().forEach(frame::add);
            RequestInfo request = caller.request();
            if (request != null) {
                frame.add(RequestInfo.ID_KEY, request.id());
            }
        }
    }

    /** One thread's stack. Only that thread writes it, and the watchdog reads it while the thread is blocked. */
    private static final class Frames {
        @Nullable
        Frame top;

        @Nullable
        Caller caller() {
            Frame frame = top;
            return frame == null ? null : frame.caller;
        }
    }

    private static final class Frame {
        final @Nullable Frame outer;
        final @Nullable Caller caller;
        Map<String, String> added = Map.of();
        Map<String, String> hidden = Map.of();

        Frame(@Nullable Frame outer, @Nullable Caller caller) {
            this.outer = outer;
            this.caller = caller;
        }

        void hide(String key, String value) {
            if (value.equals(MDC.get(key))) {
                MDC.remove(key);
                hidden = with(hidden, key, value);
            }
        }

        void add(String key, @Nullable String value) {
            if (value != null && MDC.get(key) == null) {
                MDC.put(key, value);
                // A key's own accessor has run before this one, and will restore the key afterwards.
                if (!MdcAccessor.isRegistered(key)) {
                    added = with(added, key, value);
                }
            }
        }

        private static Map<String, String> with(Map<String, String> entries, String key, String value) {
            Map<String, String> mutable = entries.isEmpty() ? new HashMap<>(4) : entries;
            mutable.put(key, value);
            return mutable;
        }
    }
}
