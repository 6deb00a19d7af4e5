package dev.offload.offloading.method;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;

/** Lets the web layer take over the call of a bean method that handles a request. */
public interface RequestBridge {

    /**
     * Returns null if the method is not one of its handlers.
     *
     * @param body calls the method, with these arguments or others, and must be applied on the scheduler
     */
    @Nullable
    Publisher<Object> offload(
            BlockingMethod method, @Nullable Object[] arguments, Function<@Nullable Object[], Publisher<Object>> body);
}
