package dev.offload.metrics;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.offload.detection.blockhound.BlockHoundReport;
import dev.offload.detection.blockhound.BlockingCallDetector;
import dev.offload.detection.findings.Culprit;
import dev.offload.detection.findings.Culprits;
import dev.offload.detection.findings.Handler;
import dev.offload.detection.watchdog.Watchdog;
import dev.offload.detection.watchdog.WatchdogReport;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.BlockingMethods;
import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.PoolSettings;
import dev.offload.offloading.scheduler.Pools;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** {@code /actuator/offload}. It shows names and stacks of code, and nothing of any request. */
@Endpoint(id = "offload")
public class OffloadEndpoint {

    private static final int OLDEST_TASKS = 5;

    private final Pools pools;
    private final BlockingMethods methods;
    private final Culprits culprits;
    private final Watchdog watchdog;
    private final BlockingCallDetector detector;

    public OffloadEndpoint(
            Pools pools, BlockingMethods methods, Culprits culprits, Watchdog watchdog, BlockingCallDetector detector) {
        this.pools = pools;
        this.methods = methods;
        this.culprits = culprits;
        this.watchdog = watchdog;
        this.detector = detector;
    }

    @ReadOperation
    public Overview overview() {
        return new Overview(
                handlers(),
                pools.all().stream().map(this::describe).toList(),
                methods.all()
                        .map(this::describe)
                        .sorted(Comparator.comparing(MethodView::method))
                        .toList(),
                watchdog.report(),
                detector.report());
    }

    /** Every mapped handler and route, and whatever else has blocked a loop, such as a filter or {@code unknown}. Worst first. */
    private List<HandlerView> handlers() {
        Map<String, Long> blocked = watchdog.blockedNanos();
        Map<String, HandlerView> views = new TreeMap<>();
        blocked.forEach((name, nanos) -> views.put(name, new HandlerView(name, null, Math.ceilDiv(nanos, 1_000_000))));
        for (Handler handler : culprits.handlers()) {
            HandlerView known = views.get(handler.name());
            if (known != null || handler.isMapped()) {
                long millis = known == null ? 0 : known.blockedMillis();
                views.put(handler.name(), new HandlerView(handler.name(), handler.scheduler(), millis));
            }
        }
        return views.values().stream()
                .sorted(Comparator.comparingLong(HandlerView::blockedMillis).reversed())
                .toList();
    }

    private SchedulerView describe(Pool pool) {
        PoolSettings settings = pool.settings();
        Duration maxWait = settings.maxQueueWait();
        return new SchedulerView(
                settings.name(),
                settings.maxConcurrency(),
                settings.queueCapacity(),
                maxWait == null ? null : maxWait.toMillis(),
                settings.virtualThreads() ? "virtual" : "platform",
                settings.interruptOnCancel(),
                pool.active(),
                pool.queued(),
                TimeUnit.NANOSECONDS.toMillis(pool.oldestQueuedNanos()),
                pool.oldestRunning(OLDEST_TASKS).stream().map(this::describe).toList());
    }

    private TaskView describe(Pool.RunningTask task) {
        Culprit position = culprits.find(task.thread().getStackTrace());
        return new TaskView(
                task.operation(),
                task.thread().getName(),
                TimeUnit.NANOSECONDS.toMillis(task.nanos()),
                position.toString(),
                position.stack());
    }

    private MethodView describe(BlockingMethod method) {
        return new MethodView(
                method.operation().name(),
                method.isOffloaded() ? method.offloader().schedulerName() : null);
    }

    public record Overview(
            List<HandlerView> handlers,
            List<SchedulerView> schedulers,
            List<MethodView> methods,
            WatchdogReport watchdog,
            BlockHoundReport blockhound)
            implements OperationResponseBody {}

    /** {@code scheduler} is null for a handler that runs on the thread that calls it. */
    @JsonInclude(JsonInclude.Include.ALWAYS)
    public record HandlerView(String handler, @Nullable String scheduler, long blockedMillis) {}

    public record SchedulerView(
            String name,
            int maxConcurrency,
            int queueCapacity,
            @Nullable Long maxQueueWaitMillis,
            String threads,
            boolean interruptOnCancel,
            int active,
            int queued,
            long oldestQueuedMillis,
            List<TaskView> oldestRunning) {}

    public record TaskView(String operation, String thread, long runningMillis, String in, List<String> stack) {}

    /** {@code scheduler} is null for a handler that runs in place. */
    public record MethodView(String method, @Nullable String scheduler) {}
}
