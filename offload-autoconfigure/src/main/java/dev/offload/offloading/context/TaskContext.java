package dev.offload.offloading.context;

import io.micrometer.context.ThreadLocalAccessor;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.context.i18n.LocaleContextThreadLocalAccessor;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** The context that a call brings to each worker thread that it uses. */
public final class TaskContext {

    private final Context values;
    private final Map<String, String> mdc;
    private final List<ThreadLocalAccessor<?>> accessors;

    TaskContext(Context values, Map<String, String> mdc, List<ThreadLocalAccessor<?>> accessors) {
        this.values = values;
        this.mdc = mdc;
        this.accessors = accessors;
    }

    /** A context with nothing in it, which still cleans up after its task. */
    public static TaskContext blank() {
        return new TaskContext(Context.empty(), Map.of(), Accessors.current());
    }

    /** The Reactor context for the call's own operators. Under {@code auto}, they reset thread-locals from it. */
    public Context values() {
        return values;
    }

    /** Returns null if the user is known already, or there is none to find. */
    public @Nullable Mono<TaskContext> withUser() {
        Mono<Context> resolved = ReactiveUser.resolve(values);
        return resolved == null ? null : resolved.map(complete -> new TaskContext(complete, mdc, accessors));
    }

    /** Sets up a worker thread, which {@link #exit} left clean. */
    @SuppressWarnings("unchecked")
    public void enter() {
        for (int i = 0; i < accessors.size(); i++) {
            ThreadLocalAccessor<Object> accessor = (ThreadLocalAccessor<Object>) accessors.get(i);
            Object value = values.getOrDefault(accessor.key(), null);
            if (value == null) {
                accessor.setValue();
            } else {
                accessor.setValue(value);
            }
        }
        mdc.forEach((key, value) -> {
            if (MDC.get(key) == null) {
                MDC.put(key, value);
            }
        });
        restoreLocale();
    }

    /** Spring's validation clears the locale after itself. */
    public void restoreLocale() {
        LocaleContextHolder.setLocaleContext(
                values.<LocaleContext>getOrDefault(LocaleContextThreadLocalAccessor.KEY, null));
    }

    /** Leaves the thread clean, also of what the task itself put there. */
    public void exit() {
        try {
            restoreFrom(0);
        } finally {
            LocaleContextHolder.resetLocaleContext();
            MDC.clear();
        }
    }

    // In reverse order, and each one even if another throws.
    private void restoreFrom(int index) {
        if (index < accessors.size()) {
            try {
                restoreFrom(index + 1);
            } finally {
                accessors.get(index).restore();
            }
        }
    }
}
