package dev.offload.benchmarks.harness;

import dev.offload.benchmarks.client.Client;
import dev.offload.benchmarks.client.Exchange;
import dev.offload.benchmarks.client.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Requests that arrive at random, at a given mean rate, whatever the server does with them. */
final class Arrivals {

    private final Client client;
    private final Random random;
    private final double rate;
    private final long until;
    private final Runnable arrive;
    private long due = System.nanoTime();

    private Arrivals(Client client, Random random, double rate, long nanos, Runnable arrive) {
        this.client = client;
        this.random = random;
        this.rate = rate;
        this.until = due + nanos;
        this.arrive = arrive;
    }

    /** Percentiles of the {@code usual} requests. A share of the arrivals is {@code rare} instead. */
    static Load latency(double rate, double seconds, Request usual, Request rare, double rareShare, Metric tail) {
        return (port, round) -> {
            List<Double> millis = new ArrayList<>();
            AtomicInteger sent = new AtomicInteger();
            AtomicInteger open = new AtomicInteger(1);
            Random random = new Random(round.number());
            long window = round.window(seconds);
            Client.run(port, Duration.ofNanos(window).plusMinutes(1), client -> {
                Runnable ended = () -> {
                    if (open.decrementAndGet() == 0) {
                        client.finish();
                    }
                };
                new Arrivals(client, random, rate, window, () -> {
                            sent.incrementAndGet();
                            open.incrementAndGet();
                            boolean isRare = random.nextDouble() < rareShare;
                            client.expect(isRare ? rare : usual, exchange -> {
                                if (!isRare) {
                                    millis.add(exchange.millis());
                                }
                                ended.run();
                            });
                        })
                        .send(ended);
            });
            return new Load.Result(
                    sent.get(),
                    Map.of(
                            Metric.P50,
                            Samples.quantile(millis, 0.5),
                            tail,
                            Samples.quantile(millis, tail == Metric.P99 ? 0.99 : 0.95)));
        };
    }

    /** The rate of answers that come within {@code patience}, once the queue has had {@code lead} to build up. */
    static Load goodput(double rate, Duration lead, double seconds, Request request, Duration patience, boolean sheds) {
        return (port, round) -> {
            AtomicInteger answers = new AtomicInteger();
            AtomicInteger early = new AtomicInteger();
            long window = round.window(seconds);
            Client.run(port, lead.plusNanos(window).plusMinutes(1), client -> {
                client.after(lead.toNanos(), () -> early.set(answers.get()));
                client.after(lead.toNanos() + window, client::finish);
                new Arrivals(client, new Random(round.number()), rate, lead.toNanos() + window, () -> {
                            Exchange exchange = new Exchange(request, ended -> {
                                if (ended.isRight()) {
                                    answers.incrementAndGet();
                                } else if (ended.end() != Exchange.End.ABANDONED && !(sheds && ended.status() == 503)) {
                                    client.fail("Wrong answer to " + ended);
                                }
                            });
                            client.send(exchange);
                            client.after(patience.toNanos(), exchange::abandon);
                        })
                        .send(() -> {});
            });
            return new Load.Result(answers.get(), Map.of(Metric.RATE, (answers.get() - early.get()) * 1e9 / window));
        };
    }

    private void send(Runnable afterLast) {
        while (due < until && due <= System.nanoTime()) {
            arrive.run();
            due += (long) (random.nextExponential() * 1e9 / rate);
        }
        if (due < until) {
            client.after(due - System.nanoTime(), () -> send(afterLast));
        } else {
            afterLast.run();
        }
    }
}
