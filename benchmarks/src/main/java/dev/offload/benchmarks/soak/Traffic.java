package dev.offload.benchmarks.soak;

import dev.offload.benchmarks.client.Body;
import dev.offload.benchmarks.client.Client;
import dev.offload.benchmarks.client.Exchange;
import dev.offload.benchmarks.client.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The soak's requests: a seeded mix, at a rate that swings between under capacity and ten times it. */
final class Traffic {

    static final int THREADS = 10;
    static final int WORK_MILLIS = 20;
    static final int CAPACITY = THREADS * 1_000 / WORK_MILLIS;

    /** Multiples of capacity, a second each. */
    private static final double[] LOAD = {0.8, 4, 10, 10, 10, 10, 10, 10};

    /** With more in flight, arrivals wait for the machine to catch up. */
    private static final int MAX_IN_FLIGHT = 600;

    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(2);
    private static final Body SMALL = Body.rows(20, Body.Format.JSON);
    private static final Body LARGE = Body.rows(700, Body.Format.JSON);
    private static final Body ARRAY = Body.rows(SoakHandlers.ROWS, Body.Format.JSON);
    private static final Body LINES = Body.rows(SoakHandlers.ROWS, Body.Format.NDJSON);

    final @Nullable Outcome[] outcomes;
    final List<String> wrong = new ArrayList<>();
    int leftMidStream;
    int lateBodies;

    private final Random random = new Random(1);
    private final int workMillis;
    private final Map<Long, Integer> sentBySecond = new HashMap<>();
    private final long start = System.nanoTime();
    private int sent;
    private int inFlight;
    private double due;

    Traffic(int requests, int workMillis) {
        this.outcomes = new Outcome[requests];
        this.workMillis = workMillis;
    }

    /** Sends until {@code total} requests have been sent in all, and waits for their ends. */
    void sendUpTo(int total, int port) {
        Duration limit = Duration.ofSeconds(60 + (total - sent) / CAPACITY);
        Client.run(port, limit, client -> tick(client, total, System.nanoTime()));
    }

    int peakRate() {
        return Collections.max(sentBySecond.values());
    }

    private void tick(Client client, int total, long last) {
        long now = System.nanoTime();
        long second = TimeUnit.NANOSECONDS.toSeconds(now - start);
        due = Math.min(MAX_IN_FLIGHT, due + LOAD[(int) (second % LOAD.length)] * CAPACITY * (now - last) / 1e9);
        for (; due >= 1 && sent < total && inFlight < MAX_IN_FLIGHT; due--) {
            sentBySecond.merge(second, 1, Integer::sum);
            send(client, sent++);
        }
        if (sent == total && inFlight == 0) {
            client.finish();
        } else {
            client.after(TICK, () -> tick(client, total, now));
        }
    }

    private void send(Client client, int id) {
        String query = "?id=" + id + "&ms=" + workMillis;
        Body rows = random.nextBoolean() ? ARRAY : LINES;
        Request request = switch (random.nextInt(10)) {
            case 0, 1 -> Request.get("/item" + query);
            case 2, 3 -> Request.get("/call" + query);
            case 4 -> Request.get("/throws" + query);
            case 5 -> Request.echo("/echo" + query, random.nextInt(4) == 0 ? LARGE : SMALL);
            case 6 -> Request.echo("/echo-flux" + query, SMALL);
            default -> Request.get((random.nextInt(10) == 0 ? "/broken-rows" : "/rows") + query, rows);
        };
        Exchange exchange = new Exchange(request, ended -> record(id, ended));
        if (request.path.startsWith("/echo") && random.nextInt(3) == 0) {
            lateBodies++;
            exchange.delayBody(within(150));
        }
        if (request.path.startsWith("/rows") && random.nextInt(3) == 0) {
            exchange.abandonMidResponse();
        } else if (random.nextInt(8) == 0) {
            client.after(within(random.nextBoolean() ? WORK_MILLIS : 150), exchange::abandon);
        }
        inFlight++;
        client.send(exchange);
    }

    private long within(int millis) {
        return 1 + random.nextLong(TimeUnit.MILLISECONDS.toNanos(millis));
    }

    private void record(int id, Exchange exchange) {
        inFlight--;
        boolean whole = exchange.end() == Exchange.End.ANSWERED;
        boolean breaks = exchange.request.path.startsWith("/broken-rows");
        boolean fails = breaks || exchange.request.path.startsWith("/throws");
        if (exchange.end() == Exchange.End.ABANDONED) {
            outcomes[id] = Outcome.ABANDONED;
            leftMidStream += exchange.status() == 200 ? 1 : 0;
        } else if (whole && exchange.status() == 503) {
            outcomes[id] = Outcome.REJECTED;
        } else if (whole ? fails && exchange.status() == 409 : breaks) {
            outcomes[id] = Outcome.FAILED;
        } else if (exchange.isRight() && !fails) {
            outcomes[id] = Outcome.ANSWERED;
        } else {
            wrong.add(exchange.toString());
        }
    }
}
