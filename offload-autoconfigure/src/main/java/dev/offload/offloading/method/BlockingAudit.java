package dev.offload.offloading.method;

import dev.offload.offloading.call.Offloaders;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Stops start-up, with one list, if any annotation cannot take effect. It reads definitions, so lazy beans count. */
public final class BlockingAudit implements SmartInitializingSingleton {
    private final ConfigurableListableBeanFactory beans;
    private final BlockingMethods methods;
    private final Set<BlockingClass> passed = ConcurrentHashMap.newKeySet();
    private final Set<String> postProcessed = ConcurrentHashMap.newKeySet();
    private volatile boolean started;

    public BlockingAudit(ConfigurableListableBeanFactory beans, BlockingMethods methods) {
        this.beans = beans;
        this.methods = methods;
    }

    @Override
    public void afterSingletonsInstantiated() {
        List<Problem> problems = new ArrayList<>();
        for (String name : beans.getBeanDefinitionNames()) {
            if (!postProcessed.contains(name) && !beans.getBeanDefinition(name).isAbstract()) {
                readUnprocessed(name, problems);
            }
        }
        started = true;
        postProcessed.clear();
        check(methods.classes().toList(), problems);
    }

    private void readUnprocessed(String name, List<Problem> problems) {
        boolean tooEarly = beans.containsSingleton(name) && isNeededByPostProcessor(name, new HashSet<>());
        // Any other that exists already was registered ready-made, as a test's mock is.
        Class<?> type = tooEarly || !beans.containsSingleton(name) ? beans.getType(name, false) : null;
        if (type != null && methods.ofClass(type).needsProxy() && tooEarly) {
            problems.add(new Problem(
                    "Bean '" + name + "'",
                    "a BeanPostProcessor or BeanFactoryPostProcessor depends on it, so it is created too early to get a proxy.",
                    "Inject it there with @Lazy or an ObjectProvider."));
        }
    }

    private boolean isNeededByPostProcessor(String name, Set<String> seen) {
        return Arrays.stream(beans.getDependentBeans(name))
                .filter(seen::add)
                .anyMatch(dependent -> beans.getSingleton(dependent) instanceof BeanPostProcessor
                        || beans.getSingleton(dependent) instanceof BeanFactoryPostProcessor
                        || isNeededByPostProcessor(dependent, seen));
    }

    /** A lazy bean's definition may name only an interface, so that its class is first seen when it is created. */
    void beanCreated(String name, BlockingClass beanClass) {
        if (!started) {
            postProcessed.add(name);
        } else if (!passed.contains(beanClass)) {
            check(List.of(beanClass), List.of());
        }
    }

    private void check(List<BlockingClass> classes, List<Problem> known) {
        List<String> problems = Stream.of(
                        known.stream(),
                        classes.stream().flatMap(BlockingClass::problems),
                        classes.stream().flatMap(BlockingClass::methods).flatMap(this::problems))
                .flatMap(each -> each)
                .map(Problem::toString)
                .distinct()
                .sorted()
                .toList();
        if (!problems.isEmpty()) {
            throw new IneffectiveAnnotationException(problems);
        }
        passed.addAll(classes);
        // Looks the schedulers up now, rather than under a lock on an event loop.
        classes.stream().flatMap(BlockingClass::methods).forEach(BlockingMethod::offloader);
    }

    private Stream<Problem> problems(BlockingMethod method) {
        Problem own = method.entryPoint().check(method);
        Stream<@Nullable Problem> others = own != null
                ? Stream.of(own)
                : beans.getBeanProvider(MethodRule.class).orderedStream().map(rule -> rule.check(method));
        return Stream.concat(Stream.of(schedulerExists(method, methods.offloaders.get())), others)
                .filter(Objects::nonNull);
    }

    private static @Nullable Problem schedulerExists(BlockingMethod method, Offloaders offloaders) {
        return offloaders.find(method.scheduler()) != null
                ? null
                : method.problem(
                        "@Blocking(\"" + method.scheduler() + "\") names no scheduler.",
                        offloaders.adviceFor(method.scheduler()));
    }
}
