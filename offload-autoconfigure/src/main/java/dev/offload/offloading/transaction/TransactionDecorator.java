package dev.offload.offloading.transaction;

import dev.offload.offloading.method.AdviceDecorator;
import dev.offload.offloading.method.BlockingClass;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** Wraps the transaction advice of beans that have annotated methods in a {@link MonoTransactionInterceptor}. */
public record TransactionDecorator(ApplicationEventPublisher events) implements AdviceDecorator {
    @Override
    public Advisor decorate(Advisor advisor, BlockingClass beanClass) {
        if (!(advisor.getAdvice() instanceof TransactionInterceptor transactions)) {
            return advisor;
        }
        Pointcut pointcut = advisor instanceof PointcutAdvisor limited ? limited.getPointcut() : Pointcut.TRUE;
        return new DefaultPointcutAdvisor(pointcut, new MonoTransactionInterceptor(transactions, beanClass, events));
    }
}
