package dev.offload.benchmarks.harness;

import dev.offload.benchmarks.client.Client;
import dev.offload.benchmarks.client.Request;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Users who each send again as soon as they are answered. They join evenly over {@code rampSeconds}, and answers are
 * counted from {@code leadSeconds} on.
 */
record Users(Request request, int count, double rampSeconds, double leadSeconds, double seconds) implements Load {

    private static final long DRAIN_NANOS = TimeUnit.MILLISECONDS.toNanos(350);

    /** As many requests as the server can answer. */
    static Users flatOut(Request request, int count) {
        return new Users(request, count, 0, 0.1, 0.5);
    }

    @Override
    public Result apply(int port, Round round) {
        long window = round.window(seconds);
        Script script = new Script();
        Client.run(port, Duration.ofNanos(window).plusMinutes(2), client -> {
            script.from = System.nanoTime() + (long) (leadSeconds * 1e9);
            script.until = script.from + window;
            for (int user = 0; user < count; user++) {
                client.after((long) (rampSeconds * 1e9 * user / count), () -> script.send(client));
            }
        });
        return new Result(script.answers, Map.of(Metric.RATE, script.counted * 1e9 / window));
    }

    private final class Script {

        long from;
        long until;
        long answers;
        long counted;
        int gone;

        void send(Client client) {
            client.expect(request, exchange -> {
                long now = System.nanoTime();
                answers++;
                if (now < until) {
                    counted += now >= from ? 1 : 0;
                    send(client);
                } else if (++gone == count) {
                    client.finish();
                } else if (gone == 1) {
                    client.after(DRAIN_NANOS, client::finish);
                }
            });
        }
    }
}
