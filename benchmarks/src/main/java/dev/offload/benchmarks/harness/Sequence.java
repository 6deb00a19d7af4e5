package dev.offload.benchmarks.harness;

import dev.offload.benchmarks.client.Client;
import dev.offload.benchmarks.client.Exchange;
import dev.offload.benchmarks.client.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A few requests, one after another. Measures their rate, or the longest wait for a first row. */
record Sequence(Request request, int count, Metric metric) implements Load {

    @Override
    public Result apply(int port, Round round) {
        List<Exchange> done = new ArrayList<>();
        Client.run(port, Duration.ofMinutes(2), client -> next(client, done));
        double figure = metric == Metric.RATE
                ? count * 1e3 / done.stream().mapToDouble(Exchange::millis).sum()
                : done.stream().mapToDouble(Exchange::millisToFirstBytes).max().orElseThrow();
        return new Result(count, Map.of(metric, figure));
    }

    private void next(Client client, List<Exchange> done) {
        if (done.size() == count) {
            client.finish();
            return;
        }
        client.expect(request, exchange -> {
            done.add(exchange);
            next(client, done);
        });
    }
}
