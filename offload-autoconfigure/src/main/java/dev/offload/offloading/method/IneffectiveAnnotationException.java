package dev.offload.offloading.method;

import java.util.List;

/** Lists each annotation that cannot take effect, with the reason and the fix. */
public final class IneffectiveAnnotationException extends IllegalStateException {

    private static final long serialVersionUID = 1L;

    public IneffectiveAnnotationException(List<String> problems) {
        super("@Blocking cannot take effect as written:\n\n" + String.join("\n\n", problems));
    }
}
