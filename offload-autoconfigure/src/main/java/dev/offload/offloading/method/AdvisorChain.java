package dev.offload.offloading.method;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Puts our interceptors into a proxy's chain: an {@link OffloadInterceptor} ahead of all other advice, and a {@link
 * ContinuationInterceptor} after each piece of it.
 *
 * <p>It is also a post-processor with no order, which Spring runs after the ordered ones. Some of those add their
 * advice after {@link BlockingBeanPostProcessor} has run, and may put it first.
 */
public final class AdvisorChain implements BeanPostProcessor {
    private final List<AdviceDecorator> decorators;
    private final Predicate<Object> isBeingStubbed;
    private final CallingConvention convention;

    /** {@code isBeingStubbed} tells whether a target is a test's spy, and the current invocation only describes a stub. */
    public AdvisorChain(
            List<AdviceDecorator> decorators, Predicate<Object> isBeingStubbed, CallingConvention convention) {
        this.decorators = decorators;
        this.isBeingStubbed = isBeingStubbed;
        this.convention = convention;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            Arrays.stream(proxy.getAdvisors())
                    .filter(OffloadInterceptor.class::isInstance)
                    .findFirst()
                    .ifPresent(ours -> arrange(proxy, ((OffloadInterceptor) ours).beanClass));
        }
        return bean;
    }

    void arrange(Advised proxy, BlockingClass beanClass) {
        Advisor[] before = proxy.getAdvisors();
        Arrays.stream(before).forEach(proxy::removeAdvisor);
        proxy.addAdvisor(new OffloadInterceptor(beanClass, isBeingStubbed, convention));
        for (Advisor advisor : before) {
            if (!(advisor instanceof BlockingMethodAdvisor)) {
                for (AdviceDecorator decorator : decorators) {
                    advisor = decorator.decorate(advisor, beanClass);
                }
                proxy.addAdvisor(advisor);
                proxy.addAdvisor(new ContinuationInterceptor(beanClass));
            }
        }
        if (beanClass.methods().anyMatch(BlockingMethod::isSuspending)) {
            proxy.addAdvisor(new SuspendingJoinPoint(beanClass, convention));
        }
    }
}
