package dev.offload.autoconfigure;

import java.util.function.Consumer;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.web.reactive.function.client.WebClient;

/** Customizes each {@code WebClient} and each builder that is a bean. Boot's customizer type moved in Boot 4. */
class WebClientPostProcessor implements BeanPostProcessor {
    static final String WEB_CLIENT = "org.springframework.web.reactive.function.client.WebClient";

    private final Consumer<WebClient.Builder> customizer;

    WebClientPostProcessor(Consumer<WebClient.Builder> customizer) {
        this.customizer = customizer;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof WebClient.Builder builder && isSpringsOwn(bean)) {
            builder.apply(customizer);
        } else if (bean instanceof WebClient client && isSpringsOwn(bean)) {
            return client.mutate().apply(customizer).build();
        }
        return bean;
    }

    /** A mock or the application's own implementation is left as it is. */
    private static boolean isSpringsOwn(Object bean) {
        return bean.getClass().getName().startsWith(WebClient.class.getPackageName() + ".DefaultWebClient");
    }
}
