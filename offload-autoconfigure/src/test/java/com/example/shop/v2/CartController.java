package com.example.shop.v2;

import com.example.shop.Store;
import dev.offload.Blocking;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Shares its simple name with the controller of the other version. */
@RestController("v2Carts")
public class CartController {

    private final Store store;

    CartController(Store store) {
        this.store = store;
    }

    @Blocking("jdbc")
    @GetMapping("/v2/cart")
    String show() {
        return store.load();
    }

    @GetMapping("/v2/carts")
    Mono<String> list() {
        return store.loadLater();
    }
}
