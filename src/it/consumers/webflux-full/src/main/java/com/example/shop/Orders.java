package com.example.shop;

import com.example.common.Upstream;
import java.io.IOException;
import java.io.InputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;

@Repository
class Orders implements DisposableBean {

    private static final Logger log = LoggerFactory.getLogger(Orders.class);

    private final JdbcTemplate jdbc;

    Orders(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** Takes its connection only after the wait, so it fails if the pool has closed meanwhile. */
    void addAfterUpstream(int port, String source) throws IOException {
        try (InputStream reply = Upstream.open(port)) {
            reply.read();
        }
        add(source);
    }

    void add(String source) {
        jdbc.update("insert into orders values (?)", source);
    }

    int count(String source) {
        return jdbc.queryForList("select * from orders where source = ?", source)
                .size();
    }

    @Override
    public void destroy() {
        log.info("Closing with {} ordered and {} imported", count("order"), count("import"));
    }
}
