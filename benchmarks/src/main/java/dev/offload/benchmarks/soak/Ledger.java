package dev.offload.benchmarks.soak;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;

/** The server's own record of each request, by the number that the client gave it. Its size is fixed at the start. */
@RestController
class Ledger implements WebFilter {

    private final AtomicIntegerArray events;
    private final AtomicLong open = new AtomicLong();
    private final MeterRegistry registry;

    Ledger(@Value("${soak.requests}") int requests, MeterRegistry registry) {
        this.events = new AtomicIntegerArray(requests);
        this.registry = registry;
    }

    void note(int id, Event event) {
        if ((events.getAndUpdate(id, seen -> seen | event.bit()) & event.bit()) != 0) {
            events.getAndUpdate(id, seen -> seen | Event.REPEATED.bit());
        }
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        String number = exchange.getRequest().getQueryParams().getFirst("id");
        if (number == null) {
            return chain.filter(exchange);
        }
        int id = Integer.parseInt(number);
        note(id, Event.ARRIVED);
        open.incrementAndGet();
        return chain.filter(exchange)
                .doOnSuccess(nothing -> note(id, Event.COMPLETED))
                .doOnError(
                        error -> note(id, error instanceof RejectedExecutionException ? Event.REJECTED : Event.FAILED))
                .doFinally(signal -> {
                    if (signal == SignalType.CANCEL) {
                        note(id, Event.CANCELLED);
                    }
                    open.decrementAndGet();
                });
    }

    @GetMapping("/ledger")
    byte[] events() {
        ByteBuffer bytes = ByteBuffer.allocate(events.length() * Short.BYTES);
        for (int id = 0; id < events.length(); id++) {
            bytes.putShort((short) events.get(id));
        }
        return bytes.array();
    }

    /** The collection also hands lost buffers to Netty's detector, which reports them at its next allocation. */
    @GetMapping("/vitals")
    Vitals vitals() {
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        Map<String, Double> meters = new TreeMap<>();
        for (Meter meter : registry.getMeters()) {
            if (meter.getId().getName().startsWith("offload.")) {
                String tags = meter.getId().getTags().stream()
                        .map(tag -> tag.getKey() + "=" + tag.getValue())
                        .collect(Collectors.joining(",", "{", "}"));
                meters.put(
                        meter.getId().getName() + tags,
                        meter.measure().iterator().next().getValue());
            }
        }
        return new Vitals(heap, ManagementFactory.getThreadMXBean().getThreadCount(), open.get(), meters);
    }
}
