package dev.offload.offloading.method;

/** An annotation that cannot take effect. */
public record Problem(String location, String reason, String fix) {
    @Override
    public String toString() {
        return location + ": " + reason + "\n    " + fix;
    }
}
