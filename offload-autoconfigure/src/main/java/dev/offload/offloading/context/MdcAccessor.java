package dev.offload.offloading.context;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Shows one Reactor context key in the MDC, and keeps its original value for {@code block()} to hand on. */
final class MdcAccessor implements ThreadLocalAccessor<Object> {
    private final String key;

    @SuppressWarnings("ThreadLocalUsage") // There is one instance for each key in the JVM.
    private final ThreadLocal<@Nullable Entry> entry = new ThreadLocal<>();

    private record Entry(Object value, String text) {}

    MdcAccessor(String key) {
        this.key = key;
    }

    static boolean isRegistered(String key) {
        for (ThreadLocalAccessor<?> accessor : ContextRegistry.getInstance().getThreadLocalAccessors()) {
            if (accessor instanceof MdcAccessor mdc && mdc.key.equals(key)) {
                return true;
            }
        }
        return false;
    }

    /** Such values often come from a header, and a line break in one could forge a log entry. */
    static String toText(Object value) {
        String text = value.toString();
        for (int i = 0; i < text.length(); i++) {
            if (Character.isISOControl(text.charAt(i))) {
                return text.replaceAll("\\p{Cc}", "?");
            }
        }
        return text;
    }

    @Override
    public Object key() {
        return key;
    }

    /** A value that the application put into the MDC itself takes precedence. */
    @Override
    public @Nullable Object getValue() {
        String text = MDC.get(key);
        Entry known = entry.get();
        return known != null && (text == null || text.equals(known.text)) ? known.value : text;
    }

    @Override
    public void setValue(Object value) {
        String text = toText(value);
        entry.set(new Entry(value, text));
        MDC.put(key, text);
    }

    @Override
    public void setValue() {
        entry.set(null);
        MDC.remove(key);
    }
}
