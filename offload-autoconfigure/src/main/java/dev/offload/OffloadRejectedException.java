package dev.offload;

import java.util.concurrent.RejectedExecutionException;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ResponseStatus;

/**
 * A scheduler refused a call. Over HTTP it becomes a 503 unless the application handles it, with {@code Retry-After}
 * if the request's handler never started.
 */
@ResponseStatus(code = HttpStatus.SERVICE_UNAVAILABLE, reason = "Service Unavailable")
public final class OffloadRejectedException extends RejectedExecutionException {

    private static final long serialVersionUID = 1L;

    /** Why a call was refused. */
    public enum Reason {
        /** Every thread was busy and the queue was full. The call never ran. */
        QUEUE_FULL,
        /** The call waited for {@code max-queue-wait}. It never ran. */
        WAIT_EXCEEDED,
        /** The scheduler is stopping. A call that was still running at the shutdown deadline gets this too. */
        SHUTDOWN
    }

    private final String scheduler;
    private final Reason reason;

    /** Public so that an application can test its handling of rejections. */
    public OffloadRejectedException(String scheduler, Reason reason) {
        super("Scheduler '" + scheduler + "' refused the call: " + describe(reason));
        this.scheduler = scheduler;
        this.reason = reason;
    }

    private static String describe(Reason reason) {
        return switch (reason) {
            case QUEUE_FULL -> "its threads are busy and its queue is full";
            case WAIT_EXCEEDED -> "it waited for max-queue-wait";
            case SHUTDOWN -> "the scheduler is shutting down";
        };
    }

    /** The name of the scheduler that refused the call. */
    public String getScheduler() {
        return scheduler;
    }

    /** Why it did. */
    public Reason getReason() {
        return reason;
    }
}
