package dev.offload.benchmarks.server;

/** A row of every request and response. */
public record Item(int id, String name) {

    public static Item of(int id) {
        return new Item(id, "item-" + id);
    }
}
