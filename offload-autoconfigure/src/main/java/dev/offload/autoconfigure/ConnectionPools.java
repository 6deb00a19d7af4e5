package dev.offload.autoconfigure;

import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.jdbc.metadata.CompositeDataSourcePoolMetadataProvider;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** The application's connection pools, as far as Boot can tell their size. */
record ConnectionPools(ListableBeanFactory beans) {

    List<Integer> sizes() {
        DataSourcePoolMetadataProvider provider = new CompositeDataSourcePoolMetadataProvider(
                beans.getBeanProvider(DataSourcePoolMetadataProvider.class).stream()
                        .toList());
        return beans.getBeansOfType(DataSource.class, false, true).values().stream()
                .map(ConnectionPools::target)
                .distinct()
                .flatMap(source -> Stream.ofNullable(provider.getDataSourcePoolMetadata(source)))
                .flatMap(pool -> Stream.ofNullable(pool.getMax()))
                .filter(size -> size > 0)
                .toList();
    }

    /** A pool and a proxy of it may both be beans. */
    private static DataSource target(DataSource source) {
        return source instanceof DelegatingDataSource proxy && proxy.getTargetDataSource() != null
                ? target(proxy.getTargetDataSource())
                : source;
    }
}
