package dev.offload.offloading.method;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Stops start-up, with one list, if any annotation cannot take effect. It reads definitions, so lazy beans count. */
public final class BlockingAudit implements SmartInitializingSingleton {

    private final ConfigurableListableBeanFactory beans;
    private final BlockingMethods methods;
    private final Set<ClassScan> passed = ConcurrentHashMap.newKeySet();
    private final Set<String> postProcessed = ConcurrentHashMap.newKeySet();
    private volatile boolean started;

    public BlockingAudit(ConfigurableListableBeanFactory beans, BlockingMethods methods) {
        this.beans = beans;
        this.methods = methods;
    }

    @Override
    public void afterSingletonsInstantiated() {
        for (String name : beans.getBeanDefinitionNames()) {
            if (!postProcessed.contains(name) && !beans.getBeanDefinition(name).isAbstract()) {
                scanUnprocessed(name);
            }
        }
        started = true;
        postProcessed.clear();
        check(List.copyOf(methods.scans()));
    }

    private void scanUnprocessed(String name) {
        boolean tooEarly = beans.containsSingleton(name) && isNeededByPostProcessor(name, new HashSet<>());
        // Any other that exists already was registered ready-made, as a test's mock is.
        Class<?> type = tooEarly || !beans.containsSingleton(name) ? beans.getType(name, false) : null;
        if (type == null) {
            return;
        }
        ClassScan scan;
        try {
            scan = methods.scan(type);
        } catch (IllegalStateException | LinkageError missingClass) {
            // It refers to an absent library, so Spring could not create it either.
            return;
        }
        if (tooEarly && scan.methods.values().stream().anyMatch(BlockingMethod::isAsync)) {
            scan.problems.add(new Problem(
                    "Bean '" + name + "'",
                    "a BeanPostProcessor depends on it, so it is created too early to get a proxy.",
                    "Inject it there with @Lazy or an ObjectProvider."));
        }
    }

    private boolean isNeededByPostProcessor(String name, Set<String> seen) {
        return Arrays.stream(beans.getDependentBeans(name))
                .filter(seen::add)
                .anyMatch(dependent -> beans.getSingleton(dependent) instanceof BeanPostProcessor
                        || isNeededByPostProcessor(dependent, seen));
    }

    /** A lazy bean's definition may name only an interface, so that its class is first seen when it is created. */
    void beanCreated(String name, ClassScan scan) {
        if (!started) {
            postProcessed.add(name);
        } else if (!passed.contains(scan)) {
            check(List.of(scan));
        }
    }

    private void check(List<ClassScan> scans) {
        List<String> problems = scans.stream()
                .flatMap(this::problems)
                .map(Problem::toString)
                .distinct()
                .sorted()
                .toList();
        if (!problems.isEmpty()) {
            throw new IneffectiveAnnotationException(problems);
        }
        passed.addAll(scans);
        // Now, rather than under a lock on an event loop.
        scans.forEach(scan -> scan.methods.values().forEach(BlockingMethod::hop));
    }

    private Stream<Problem> problems(ClassScan scan) {
        MethodRules rules = new MethodRules(methods, beans);
        boolean proxiedController = scan.methods.values().stream().anyMatch(method -> method.needsProxy(methods.web))
                && Declarations.isController(scan.type);
        return Stream.of(
                        scan.problems.stream(),
                        scan.methods.values().stream().flatMap(rules::check),
                        proxiedController ? ProxyRules.bypassedIn(scan) : Stream.<Problem>empty())
                .flatMap(problems -> problems);
    }
}
