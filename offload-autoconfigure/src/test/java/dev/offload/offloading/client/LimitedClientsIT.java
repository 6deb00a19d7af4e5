package dev.offload.offloading.client;

class LimitedClientsIT extends ClientsIT {
    @Override
    String propagation() {
        return "limited";
    }
}
