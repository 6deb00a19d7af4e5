package com.example.shop.v1;

import com.example.shop.Store;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Shares its simple name with the controller of the other version. */
@RestController("v1Carts")
public class CartController {

    private final Store store;

    CartController(Store store) {
        this.store = store;
    }

    @GetMapping("/v1/cart")
    String show() {
        return store.load();
    }

    @GetMapping("/v1/carts")
    Mono<String> list() {
        return store.loadLater();
    }
}
