package dev.offload.offloading.call;

/** What is being offloaded. Each {@code @Blocking} method has one, and is recognised by it. */
public final class Operation {

    final String name;
    final boolean listensForCancel;

    /**
     * @param name as in {@code OrderController#place}
     * @param listensForCancel whether its code can hear a cancellation while it holds a thread, as a publisher can and
     *     a plain method cannot
     */
    public Operation(String name, boolean listensForCancel) {
        this.name = name;
        this.listensForCancel = listensForCancel;
    }

    public String name() {
        return name;
    }
}
