package com.example.eighty;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.test.DirectOffload;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** The slice's annotation moved in Boot 4, so each generation has a subclass. */
@Transactional // The slice's own does not reach inherited methods.
@Import(Fallbacks.class)
abstract class DataSliceChecks {

    @Autowired
    Offload offload;

    @Autowired
    Fallbacks fallbacks;

    @Autowired
    JdbcClient database;

    @Test
    void offloadBeanRunsOnTheScheduler() {
        assertThat(offload.on("jdbc").call(DataSliceChecks::thread).block()).startsWith("offload-jdbc-");
    }

    @Test
    void annotatedBeanRunsOnTheScheduler() {
        assertThat(fallbacks.attemptOffloaded(DataSliceChecks::thread).block()).startsWith("offload-default-");
    }

    @Test
    void offloadedCallDoesNotSeeTheTestsRows() {
        assertThat(insertAndCount(offload)).isZero();
    }

    @Test
    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    void offloadedCallSeesCommittedRows() {
        try {
            assertThat(insertAndCount(offload)).isOne();
        } finally {
            database.sql("DELETE FROM orders").update();
        }
    }

    @Test
    void directOffloadSeesTheTestsRows() {
        assertThat(insertAndCount(new DirectOffload())).isOne();
    }

    Long insertAndCount(Offload counter) {
        database.sql("INSERT INTO orders VALUES (1)").update();
        return counter.call(database.sql("SELECT COUNT(*) FROM orders").query(Long.class)::single)
                .block();
    }

    private static String thread() {
        return Thread.currentThread().getName();
    }
}
