package dev.offload.offloading.method;

/** An annotation that cannot take effect. */
record Problem(String place, String reason, String fix) {

    @Override
    public String toString() {
        return place + ": " + reason + "\n    " + fix;
    }
}
