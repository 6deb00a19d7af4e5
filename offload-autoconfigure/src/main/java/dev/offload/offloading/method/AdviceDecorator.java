package dev.offload.offloading.method;

import org.springframework.aop.Advisor;

/** Adapts another library's advice to annotated methods. These beans are created before all others. */
public interface AdviceDecorator {
    /** Returns the advisor to put in this one's place on a proxy, or the same one. */
    Advisor decorate(Advisor advisor, BlockingClass beanClass);
}
