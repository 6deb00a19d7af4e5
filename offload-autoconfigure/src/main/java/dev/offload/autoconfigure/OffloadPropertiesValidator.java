package dev.offload.autoconfigure;

import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.context.annotation.Role;

/**
 * Checks each value of {@link OffloadProperties} as it is bound, so that Boot's report gives the key, the value as it
 * was written, and the file and line. A record's constructor runs when Boot no longer has these.
 */
@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
final class OffloadPropertiesValidator implements ConfigurationPropertiesBindHandlerAdvisor {

    /** What Boot leaves on a list's entry when the list is pasted, or written as in another format. */
    private static final Pattern STRAY_CHARACTER = Pattern.compile("^[\\p{Z}\\p{Cf}\"'\\[]|[\\p{Z}\\p{Cf}\"']$");

    @Override
    public BindHandler apply(BindHandler parent) {
        return new AbstractBindHandler(parent) {
            // Boot makes a handler for each properties bean. The application's own are not checked.
            private boolean bindsOffloadProperties;

            @Override
            public <T> @Nullable Bindable<T> onStart(
                    ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
                bindsOffloadProperties |= target.getType().toClass() == OffloadProperties.class;
                return super.onStart(name, target, context);
            }

            @Override
            public @Nullable Object onSuccess(
                    ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object value) {
                // A scheduler may have any name, that of a key included.
                if (bindsOffloadProperties && !(value instanceof OffloadProperties.Scheduler)) {
                    check(name.getLastElement(Form.DASHED), value);
                }
                return super.onSuccess(name, target, context, value);
            }
        };
    }

    private static void check(String key, Object value) {
        switch (key) {
            case "max-concurrency" -> require((int) value > 0, key, value, "1 or more");
            case "queue-capacity" -> require((int) value >= 0, key, value, "0 or more");
            case "max-queue-wait" -> require(isQueueWait((String) value), key, value, "1ms or more, as in 2s, or none");
            case "threshold", "reader-timeout" -> require(((Duration) value).toMillis() > 0, key, value, "1ms or more");
            case "request-id-header" ->
                require(
                        ((String) value).strip().matches("[\\w!#$%&'*+.^`|~-]+"),
                        key,
                        value,
                        "a header name, such as X-Request-Id");
            case "mdc-keys", "profiles" -> {
                for (Object entry : (List<?>) value) {
                    require(
                            !STRAY_CHARACTER.matcher(entry.toString()).find(),
                            "An entry of " + key,
                            entry,
                            "a name with no quote, bracket or invisible character, such as a no-break space, around it");
                }
            }
            default -> {}
        }
    }

    private static boolean isQueueWait(String value) {
        try {
            Duration wait = SchedulerSettings.queueWait(value);
            return wait == null || wait.toMillis() > 0;
        } catch (IllegalArgumentException | ArithmeticException notADuration) {
            return false;
        }
    }

    private static void require(boolean valid, String key, Object value, String accepted) {
        if (!valid) {
            throw new IllegalArgumentException(key + " is '" + value + "', but must be " + accepted);
        }
    }
}
