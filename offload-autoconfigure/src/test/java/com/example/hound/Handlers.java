package com.example.hound;

import dev.offload.Blocking;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Makes the {@link Calls} from requests. */
@RestController
@AutoConfigurationPackage
@Import({Calls.class, Handlers.SlowBean.class})
public class Handlers {

    private final Calls calls;
    private final ObjectProvider<SlowBean> slowBean;

    Handlers(Calls calls, ObjectProvider<SlowBean> slowBean) {
        this.calls = calls;
        this.slowBean = slowBean;
    }

    /** Makes the call once, and then again until {@code millis} have passed. */
    @GetMapping("/loop/{call}")
    String onLoop(@PathVariable String call, @RequestParam(defaultValue = "0") long millis) {
        Method method = ClassUtils.getMethod(Calls.class, call);
        long end = System.nanoTime() + millis * 1_000_000;
        do {
            ReflectionUtils.invokeMethod(method, calls);
        } while (System.nanoTime() < end);
        return Thread.currentThread().getName();
    }

    @Blocking
    @GetMapping("/offloaded/{call}")
    String offloaded(@PathVariable String call) {
        return onLoop(call, 0);
    }

    @GetMapping("/delayed")
    Mono<String> delayed() {
        return Mono.delay(Duration.ofMillis(1)).map(tick -> {
            LockSupport.parkNanos(1);
            return Thread.currentThread().getName();
        });
    }

    @GetMapping("/swallowed")
    Mono<String> swallowed() {
        return Mono.fromCallable(() -> {
                    Thread.sleep(1);
                    return "slept";
                })
                .onErrorResume(error -> Mono.just(error.getClass().getSimpleName()));
    }

    @GetMapping("/lazy-bean")
    void lazyBean() {
        slowBean.getObject();
    }

    @Lazy
    static class SlowBean {
        SlowBean() throws InterruptedException {
            Thread.sleep(1);
        }
    }
}
