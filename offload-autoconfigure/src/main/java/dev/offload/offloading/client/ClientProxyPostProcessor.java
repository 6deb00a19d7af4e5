package dev.offload.offloading.client;

import dev.offload.offloading.call.Continuations;
import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.webflux.DataBuffers;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Delivers the results of HTTP interface clients and of Spring Data's reactive repositories in the call that asked for
 * them. Both are proxies already, whichever client or driver is behind them.
 */
public final class ClientProxyPostProcessor implements BeanPostProcessor {
    private static final String REPOSITORY = "org.springframework.data.repository.Repository";
    private static final String HTTP_EXCHANGE = "org.springframework.web.service.annotation.HttpExchange";

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (Proxy.isProxyClass(bean.getClass())
                && bean instanceof Advised proxy
                && !proxy.isFrozen()
                && isClient(proxy)) {
            proxy.addAdvisor(0, new ResumingAdvisor());
        }
        return bean;
    }

    private static boolean isClient(Advised proxy) {
        Class<?> target = proxy.getTargetClass();
        return (target == null || !Annotations.isController(target))
                && Arrays.stream(proxy.getProxiedInterfaces())
                        .anyMatch(type -> type.getName().equals(REPOSITORY)
                                || Arrays.stream(type.getMethods())
                                        .anyMatch(method ->
                                                isReactive(method) && Annotations.has(method, HTTP_EXCHANGE)));
    }

    private static boolean isReactive(Method method) {
        return method.getReturnType() == Mono.class || method.getReturnType() == Flux.class;
    }

    @SuppressWarnings("serial")
    private static final class ResumingAdvisor extends StaticMethodMatcherPointcutAdvisor implements MethodInterceptor {
        ResumingAdvisor() {
            setAdvice(this);
        }

        @Override
        public boolean matches(Method method, Class<?> targetClass) {
            return isReactive(method);
        }

        @Override
        public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
            Object result = invocation.proceed();
            if (result instanceof Mono<?> mono) {
                return Continuations.resume(mono);
            }
            return result instanceof Flux<?> flux ? Continuations.resume(flux, DataBuffers::publish) : result;
        }
    }
}
