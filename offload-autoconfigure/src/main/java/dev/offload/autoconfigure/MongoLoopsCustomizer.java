package dev.offload.autoconfigure;

import com.mongodb.MongoClientSettings;
import com.mongodb.connection.NettyTransportSettings;
import dev.offload.detection.watchdog.NettyLoops;
import dev.offload.detection.watchdog.Watchdog;
import io.netty.channel.EventLoopGroup;
import java.lang.reflect.Proxy;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Makes the {@code MongoClientSettingsBuilderCustomizer} that registers a client's loops with the watchdog, as the
 * client itself does not tell them. It has no order and is not the application's, so it sees the final settings. It is
 * a proxy, because that type is in different packages in Boot 3 and Boot 4.
 */
final class MongoLoopsCustomizer<T> implements FactoryBean<T> {

    static final String BOOT_3_TYPE =
            "org.springframework.boot.autoconfigure.mongo.MongoClientSettingsBuilderCustomizer";
    static final String BOOT_4_TYPE =
            "org.springframework.boot.mongodb.autoconfigure.MongoClientSettingsBuilderCustomizer";

    private final Class<T> type;
    private final ObjectProvider<Watchdog> watchdog;

    private MongoLoopsCustomizer(Class<T> type, ObjectProvider<Watchdog> watchdog) {
        this.type = type;
        this.watchdog = watchdog;
    }

    static FactoryBean<?> of(String type, ObjectProvider<Watchdog> watchdog) {
        return new MongoLoopsCustomizer<>(
                ClassUtils.resolveClassName(type, MongoLoopsCustomizer.class.getClassLoader()), watchdog);
    }

    @Override
    public Class<T> getObjectType() {
        return type;
    }

    @Override
    public T getObject() {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, args) -> {
            if (ReflectionUtils.isObjectMethod(method)) {
                return ReflectionUtils.isEqualsMethod(method) ? self == args[0] : method.invoke(this);
            }
            watch(((MongoClientSettings.Builder) args[0]).build());
            return null;
        }));
    }

    private void watch(MongoClientSettings settings) {
        EventLoopGroup group = settings.getTransportSettings() instanceof NettyTransportSettings netty
                ? netty.getEventLoopGroup()
                : null;
        if (group != null) {
            watchdog.getObject().watch(new NettyLoops(group));
        }
    }
}
