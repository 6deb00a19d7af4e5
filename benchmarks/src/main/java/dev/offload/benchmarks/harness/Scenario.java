package dev.offload.benchmarks.harness;

import dev.offload.benchmarks.process.Variant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Contenders that do the same work, and the targets that ours is held to. The plot shows {@code headline}. */
record Scenario(String name, String description, Metric headline, List<Contender> contenders, List<Target> targets) {

    Samples run(Lab lab, int rounds) throws Exception {
        Samples samples = Samples.startingNow();
        List<Contender> order = new ArrayList<>(contenders);
        for (Contender contender : order) {
            contender.warmUp().run(lab);
        }
        for (int number = 1; number <= rounds; number++) {
            for (Contender contender : order) {
                lab.settle();
                try {
                    samples.add(contender.name(), contender.trial().run(new Round(lab, number)));
                } catch (Exception e) {
                    throw new IllegalStateException(contender.name() + " failed in round " + number, e);
                }
            }
            // So that none always goes first.
            Collections.rotate(order, 1);
        }
        return samples;
    }

    /** Whether {@code word} is this scenario's name, or the start of it up to a hyphen. */
    boolean answersTo(String word) {
        return name.equals(word) || name.startsWith(word + "-");
    }

    Scenario only(Set<String> names) {
        List<Contender> kept = contenders.stream()
                .filter(each -> names.isEmpty() || names.contains(each.name()))
                .toList();
        return new Scenario(name, description, headline, kept, targets);
    }

    Stream<Variant> servers() {
        return contenders.stream().flatMap(contender -> contender.servers().stream());
    }
}
