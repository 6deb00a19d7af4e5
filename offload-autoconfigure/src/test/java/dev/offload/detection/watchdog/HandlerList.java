package dev.offload.detection.watchdog;

import dev.offload.metrics.OffloadEndpoint;
import dev.offload.metrics.OffloadEndpoint.HandlerView;
import dev.offload.support.App;
import java.util.List;

/** Reads the endpoint's {@code handlers}. */
final class HandlerList {

    private HandlerList() {}

    static List<HandlerView> of(App app) {
        return app.bean(OffloadEndpoint.class).overview().handlers();
    }

    /** 0 for one that is not listed. */
    static long blockedMillis(App app, String handler) {
        return of(app).stream()
                .filter(view -> view.handler().equals(handler))
                .mapToLong(HandlerView::blockedMillis)
                .sum();
    }
}
