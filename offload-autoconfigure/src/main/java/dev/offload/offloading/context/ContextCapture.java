package dev.offload.offloading.context;

import io.micrometer.context.ThreadLocalAccessor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.context.i18n.LocaleContextThreadLocalAccessor;
import reactor.core.publisher.Hooks;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/**
 * Decides what a call takes with it. Within a WebFlux request that is the subscriber's context alone, as the thread may
 * be serving somebody else. Otherwise the thread's own values fill what the subscriber's context lacks, unless it is an
 * event loop: a loop's thread-locals are those of whichever request ran last.
 */
public final class ContextCapture {

    private static final String LOCALE = LocaleContextThreadLocalAccessor.KEY;

    private final List<String> mdcKeys;
    private final ThreadRequestId threadRequestId;

    public ContextCapture(List<String> mdcKeys, ThreadRequestId threadRequestId) {
        this.mdcKeys = Stream.concat(mdcKeys.stream(), Stream.of(RequestFacts.ID_KEY))
                .distinct()
                .toList();
        this.threadRequestId = threadRequestId;
    }

    /** {@code running} is the context of the task that the current thread is running. */
    public TaskContext capture(Context subscriber, @Nullable TaskContext running) {
        List<ThreadLocalAccessor<?>> accessors = Accessors.current();
        RequestFacts request = subscriber.getOrDefault(RequestFacts.class, null);
        Context values = subscriber;
        boolean threadIsOurs;
        if (request == null) {
            threadIsOurs = !isEventLoop();
            if (threadIsOurs || Hooks.isAutomaticContextPropagationEnabled()) {
                for (ThreadLocalAccessor<?> accessor : accessors) {
                    values = putIfAbsent(values, accessor.key(), accessor.getValue());
                }
            }
            if (threadIsOurs) {
                values = putIfAbsent(values, LOCALE, LocaleContextHolder.getLocaleContext());
            }
            if (running != null) {
                values = inherit(inherit(values, running, RequestFacts.class), running, ReactiveUser.RESOLVED);
            }
        } else {
            threadIsOurs = running != null && running.values().getOrDefault(RequestFacts.class, null) == request;
            values = putIfAbsent(values, LOCALE, request.locale());
        }
        return new TaskContext(values, mdc(subscriber, threadIsOurs, request), accessors);
    }

    private Map<String, String> mdc(Context subscriber, boolean threadIsOurs, @Nullable RequestFacts request) {
        Map<String, String> inherited = threadIsOurs ? MDC.getCopyOfContextMap() : null;
        Map<String, String> mdc = inherited == null ? new HashMap<>(4) : inherited;
        for (String key : mdcKeys) {
            Object value = subscriber.getOrDefault(key, null);
            if (value != null) {
                mdc.put(key, oneLine(value.toString()));
            }
        }
        if (!mdc.containsKey(RequestFacts.ID_KEY)) {
            String id = request != null ? request.id() : threadRequestId.currentRequestId();
            if (id != null) {
                mdc.put(RequestFacts.ID_KEY, id);
            }
        }
        return mdc;
    }

    private static boolean isEventLoop() {
        // Loops that Reactor Netty did not create lack its marker.
        return Schedulers.isInNonBlockingThread()
                || Thread.currentThread().getClass().getName().startsWith("io.netty.");
    }

    private static Context inherit(Context values, TaskContext running, Object key) {
        return putIfAbsent(values, key, running.values().getOrDefault(key, null));
    }

    private static Context putIfAbsent(Context context, Object key, @Nullable Object value) {
        return value == null || context.hasKey(key) ? context : context.put(key, value);
    }

    // Such values often come from a header, and a line break in one could forge a log entry.
    private static String oneLine(String value) {
        for (int i = 0; i < value.length(); i++) {
            if (Character.isISOControl(value.charAt(i))) {
                return value.replaceAll("\\p{Cc}", "?");
            }
        }
        return value;
    }
}
