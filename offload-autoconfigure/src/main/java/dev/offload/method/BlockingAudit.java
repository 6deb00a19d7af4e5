package dev.offload.method;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Stops start-up, with one list, if any annotation cannot take effect. It reads definitions, so lazy beans count. */
public final class BlockingAudit implements SmartInitializingSingleton {

    private final ConfigurableListableBeanFactory beans;
    private final BlockingMethods methods;
    private final Set<ClassScan> passed = ConcurrentHashMap.newKeySet();
    private volatile boolean started;

    public BlockingAudit(ConfigurableListableBeanFactory beans, BlockingMethods methods) {
        this.beans = beans;
        this.methods = methods;
    }

    @Override
    public void afterSingletonsInstantiated() {
        for (String name : beans.getBeanDefinitionNames()) {
            Class<?> type = beans.getBeanDefinition(name).isAbstract() || beans.containsSingleton(name)
                    ? null
                    : beans.getType(name, false);
            if (type != null) {
                methods.scan(type);
            }
        }
        started = true;
        check(List.copyOf(methods.scans()));
    }

    /** A lazy bean's definition may name only an interface, so that its class is first seen when it is created. */
    void beanCreated(ClassScan scan) {
        if (started && !passed.contains(scan)) {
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
