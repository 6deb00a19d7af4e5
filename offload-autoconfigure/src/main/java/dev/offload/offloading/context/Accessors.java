package dev.offload.offloading.context;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import java.util.Comparator;
import java.util.List;

/** The globally registered accessors, with one for the whole MDC first: any later, it would erase the trace ids. */
record Accessors(List<ThreadLocalAccessor<?>> registered, List<ThreadLocalAccessor<?>> ordered) {

    private static volatile Accessors known = new Accessors(List.of(), List.of());

    static List<ThreadLocalAccessor<?>> current() {
        List<ThreadLocalAccessor<?>> now = ContextRegistry.getInstance().getThreadLocalAccessors();
        Accessors accessors = known;
        if (!now.equals(accessors.registered)) {
            List<ThreadLocalAccessor<?>> registered = List.copyOf(now);
            Comparator<ThreadLocalAccessor<?>> mdcFirst =
                    Comparator.comparing(each -> !Slf4jThreadLocalAccessor.KEY.equals(each.key()));
            accessors = new Accessors(
                    registered, registered.stream().sorted(mdcFirst).toList());
            known = accessors;
        }
        return accessors.ordered;
    }
}
