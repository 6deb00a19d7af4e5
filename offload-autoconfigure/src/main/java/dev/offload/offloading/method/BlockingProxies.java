package dev.offload.offloading.method;

import dev.offload.offloading.method.RejoinAdvice.Place;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.framework.ProxyProcessorSupport;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.util.ClassUtils;

/**
 * Advises the beans that have annotated methods. It runs after the auto-proxy creator and edits its proxy, because the
 * advice must sit on both sides of the transaction advisor, whose order is the last there is.
 */
@SuppressWarnings("serial")
public final class BlockingProxies extends ProxyProcessorSupport implements SmartInstantiationAwareBeanPostProcessor {

    private final ConfigurableListableBeanFactory beans;
    private final BlockingMethods methods;
    private final BlockingAudit audit;
    private final Supplier<RequestBridge> bridge;
    private final Set<String> advisedEarly = ConcurrentHashMap.newKeySet();

    public BlockingProxies(
            ConfigurableListableBeanFactory beans,
            BlockingMethods methods,
            BlockingAudit audit,
            Supplier<RequestBridge> bridge) {
        this.beans = beans;
        this.methods = methods;
        this.audit = audit;
        this.bridge = bridge;
    }

    /** Under Spring AOT, this is where the proxy's class is generated. */
    @Override
    public Class<?> determineBeanType(Class<?> beanClass, String beanName) {
        ClassScan scan = methods.scan(beanClass);
        if (scan.type != beanClass || !needsProxy(scan)) {
            return beanClass;
        }
        ProxyFactory factory = factory(scan);
        factory.setTargetClass(beanClass);
        return factory.getProxyClass(getProxyClassLoader());
    }

    @Override
    public Object getEarlyBeanReference(Object bean, String beanName) {
        advisedEarly.add(beanName);
        return advise(bean, beanName);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        return advisedEarly.remove(beanName) ? bean : advise(bean, beanName);
    }

    private Object advise(Object bean, String beanName) {
        if (bean instanceof AopInfrastructureBean) {
            return bean;
        }
        ClassScan scan = methods.scan(AopUtils.getTargetClass(bean));
        if (scan.methods.isEmpty() && Proxy.isProxyClass(bean.getClass())) {
            // A repository or an HTTP client: its annotations are on an interface that no target implements.
            scan = methods.scan(bean.getClass());
        }
        audit.beanCreated(beanName, scan);
        if (!needsProxy(scan)) {
            return bean;
        }
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            Advisor[] others = proxy.getAdvisors();
            for (int i = others.length - 1; i >= 0; i--) {
                boolean transaction = RejoinAdvice.TRANSACTIONS && WithinTransaction.begins(others[i]);
                proxy.addAdvisor(
                        i + 1,
                        new RejoinAdvice(
                                scan, methods.web, transaction ? Place.INSIDE_TRANSACTION : Place.AFTER_ADVICE));
                if (transaction) {
                    proxy.addAdvisor(i, new RejoinAdvice(scan, methods.web, Place.AROUND_TRANSACTION));
                }
            }
            proxy.addAdvisor(0, new HopAdvice(scan, methods.web, bridge));
            return bean;
        }
        if (beans.containsBeanDefinition(beanName)) {
            beans.getMergedBeanDefinition(beanName)
                    .setAttribute(AutoProxyUtils.ORIGINAL_TARGET_CLASS_ATTRIBUTE, bean.getClass());
        }
        ProxyFactory factory = factory(scan);
        factory.setTarget(bean);
        return factory.getProxy(getProxyClassLoader());
    }

    private boolean needsProxy(ClassScan scan) {
        return scan.methods.values().stream()
                .anyMatch(method -> method.needsProxy(methods.web) && ProxyRules.obstacle(method) == null);
    }

    private ProxyFactory factory(ClassScan scan) {
        ProxyFactory factory = new ProxyFactory();
        if (Modifier.isFinal(scan.type.getModifiers())) {
            factory.setInterfaces(ClassUtils.getAllInterfacesForClass(scan.type));
        } else {
            factory.setProxyTargetClass(true);
        }
        factory.addAdvisor(new HopAdvice(scan, methods.web, bridge));
        return factory;
    }
}
