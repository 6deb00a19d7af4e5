package dev.offload.offloading.method;

import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.framework.ProxyProcessorSupport;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.util.ClassUtils;

/** Advises the beans that have annotated methods. If another post-processor has made a proxy, it adds to that one. */
@SuppressWarnings("serial")
public final class BlockingBeanPostProcessor extends ProxyProcessorSupport
        implements SmartInstantiationAwareBeanPostProcessor {
    private final ConfigurableListableBeanFactory beans;
    private final BlockingMethods methods;
    private final BlockingAudit audit;
    private final AdvisorChain advisors;
    private final Set<String> advisedEarly = ConcurrentHashMap.newKeySet();

    public BlockingBeanPostProcessor(
            ConfigurableListableBeanFactory beans,
            BlockingMethods methods,
            BlockingAudit audit,
            AdvisorChain advisors) {
        this.beans = beans;
        this.methods = methods;
        this.audit = audit;
        this.advisors = advisors;
    }

    /** Under Spring AOT, this is where the proxy's class is generated. */
    @Override
    public Class<?> determineBeanType(Class<?> type, String beanName) {
        BlockingClass beanClass = methods.ofClass(type);
        if (beanClass.type() != type || !beanClass.needsProxy()) {
            return type;
        }
        ProxyFactory factory = newProxyFactory(beanClass);
        factory.setTargetClass(type);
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
        BlockingClass beanClass = methods.ofBean(bean);
        audit.beanCreated(beanName, beanClass);
        if (!beanClass.needsProxy()) {
            return bean;
        }
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            advisors.arrange(proxy, beanClass);
            return bean;
        }
        if (beans.containsBeanDefinition(beanName)) {
            beans.getMergedBeanDefinition(beanName)
                    .setAttribute(AutoProxyUtils.ORIGINAL_TARGET_CLASS_ATTRIBUTE, bean.getClass());
        }
        ProxyFactory factory = newProxyFactory(beanClass);
        if (Proxy.isProxyClass(bean.getClass())) {
            factory.setProxyTargetClass(false);
            factory.setInterfaces(bean.getClass().getInterfaces());
        }
        factory.setTarget(bean);
        return factory.getProxy(getProxyClassLoader());
    }

    private ProxyFactory newProxyFactory(BlockingClass beanClass) {
        ProxyFactory factory = new ProxyFactory();
        if (ProxyRules.canSubclass(beanClass.type())) {
            factory.setProxyTargetClass(true);
        } else {
            factory.setInterfaces(ClassUtils.getAllInterfacesForClass(beanClass.type()));
        }
        advisors.arrange(factory, beanClass);
        return factory;
    }
}
