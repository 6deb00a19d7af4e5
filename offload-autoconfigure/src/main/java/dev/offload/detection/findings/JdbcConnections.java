package dev.offload.detection.findings;

import java.util.List;

/**
 * The methods that hand out a JDBC connection. Both detectors treat them as blocking: an in-memory database does nothing
 * else that they could see, and a failure there comes before the connection is in use.
 */
public final class JdbcConnections {

    public static final String METHOD = "getConnection";

    /** The classes that implement {@link #METHOD}. Data sources that only delegate need no entry. */
    public static final List<String> SOURCES = List.of(
            "java.sql.DriverManager",
            "com.zaxxer.hikari.HikariDataSource",
            "org.apache.tomcat.jdbc.pool.DataSourceProxy",
            "org.apache.commons.dbcp2.BasicDataSource",
            "oracle.ucp.jdbc.PoolDataSourceImpl",
            "com.mchange.v2.c3p0.impl.AbstractPoolBackedDataSource",
            "com.alibaba.druid.pool.DruidDataSource",
            "io.agroal.pool.DataSource",
            "org.vibur.dbcp.ViburDBCPDataSource",
            "org.springframework.jdbc.datasource.AbstractDriverBasedDataSource",
            "org.springframework.jdbc.datasource.SingleConnectionDataSource",
            "org.h2.jdbcx.JdbcDataSource",
            "org.h2.jdbcx.JdbcConnectionPool");

    private JdbcConnections() {}

    /** The index of the outermost frame that takes a connection, or -1. */
    static int outermostIn(List<StackTraceElement> frames) {
        int index = frames.size() - 1;
        while (index >= 0 && !isTakenBy(frames.get(index))) {
            index--;
        }
        return index;
    }

    public static boolean isTakenBy(StackTraceElement frame) {
        return frame.getMethodName().equals(METHOD) && SOURCES.contains(frame.getClassName());
    }
}
