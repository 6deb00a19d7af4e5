package dev.offload.sample;

import dev.offload.Blocking;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Plain JDBC, on a scheduler of its own that application.yml sizes to the connection pool. */
@Blocking("jdbc")
@RestController
class ProductController {

    record Product(long id, String name, int sold) {}

    private final JdbcClient jdbc;

    ProductController(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @GetMapping("/products")
    List<Product> list() {
        return jdbc.sql("select * from product order by id")
                .query(Product.class)
                .list();
    }

    @Transactional
    @PostMapping("/products/{id}/sales")
    ResponseEntity<Product> sell(@PathVariable long id) {
        jdbc.sql("update product set sold = sold + 1 where id = ?").param(id).update();
        return ResponseEntity.of(jdbc.sql("select * from product where id = ?")
                .param(id)
                .query(Product.class)
                .optional());
    }
}
