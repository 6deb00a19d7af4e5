package dev.offload.detection.blockhound;

import dev.offload.detection.findings.JdbcConnections;
import dev.offload.detection.watchdog.Watchdog;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingMethod;
import reactor.blockhound.integration.BlockHoundIntegration;
import reactor.core.scheduler.Schedulers;

/** Offload's installation of BlockHound. A JVM can have only one, so all contexts share it, and it outlives them. */
final class Installation {

    private static final Logger log = LoggerFactory.getLogger(Installation.class);

    private static final String INSTALLED_FIRST = "Other code installed BlockHound first, and that installation stays"
            + " as it is: Offload gets no findings from it, and offload.blockhound.mode and offload.blockhound.allow"
            + " have no effect on it. Remove its install() call, test listener or -javaagent and declare its settings as a"
            + " BlockHoundIntegration bean, or set offload.blockhound.enabled=false.";

    private static final String INSTALLED_AGAIN = "The application called BlockHound's install() after Offload had"
            + " installed it. From now on blocking calls throw. The callback and the allowances given to that install()"
            + " are lost. Declare the allowances as a BlockHoundIntegration bean, or set"
            + " offload.blockhound.enabled=false.";

    private static final String SELF_TEST_FAILED = "The self-test's sleep on a non-blocking thread did not reach"
            + " Offload. Look for a BlockHoundIntegration that sets its own callback, allows Thread#sleep or replaces"
            + " the predicate for non-blocking threads. Change it, or set offload.blockhound.enabled=false.";

    private static @Nullable Installation instance;
    private static @Nullable String failure;

    final BlockingCallDispatcher dispatcher = new BlockingCallDispatcher();

    private final List<String> notes = new CopyOnWriteArrayList<>();
    private final Set<String> integrationBeans;
    private final WeakReference<ClassLoader> integrationLoader;
    private volatile boolean installedAgain;

    private Installation(Set<String> integrationBeans, ApplicationContext context) {
        this.integrationBeans = new TreeSet<>(integrationBeans);
        integrationLoader = new WeakReference<>(context.getClassLoader());
    }

    /** Installs on first use, with that context's integration beans. */
    static synchronized Installation get(ApplicationContext context) throws UnavailableException {
        if (instance != null) {
            return instance;
        }
        // A failure is final, as BlockHound ignores every install() after the first.
        if (failure != null) {
            throw new UnavailableException(failure);
        }
        if (isInstalled()) {
            throw new UnavailableException(INSTALLED_FIRST);
        }
        Map<String, BlockHoundIntegration> integrations = context.getBeansOfType(BlockHoundIntegration.class);
        Installation installation = new Installation(integrations.keySet(), context);
        try {
            installation.install(integrations.values().toArray(BlockHoundIntegration[]::new));
        } catch (UnavailableException e) {
            failure = e.reason();
            throw e;
        }
        instance = installation;
        return installation;
    }

    /** BlockHound has no API for this. An installation puts the class on the boot class path. */
    private static boolean isInstalled() {
        try {
            Class.forName("reactor.blockhound.BlockHoundRuntime", false, null);
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    private void install(BlockHoundIntegration[] integrations) throws UnavailableException {
        List<String> runningThreads = Thread.getAllStackTraces().keySet().stream()
                .filter(Schedulers::isNonBlockingThread)
                .map(Thread::getName)
                .sorted()
                .toList();
        try {
            // The callback comes first, so that an integration's own is not silently dropped. The self-test notices.
            BlockHound.Builder builder = BlockHound.builder()
                    .blockingMethodCallback(this::onBlockingCall)
                    .loadIntegrations(integrations);
            markJdbcConnections(builder);
            // A loop that an earlier context's heartbeat woke during the installation would never be watched.
            Watchdog.withoutHeartbeats(builder::install);
        } catch (RuntimeException | LinkageError e) {
            throw new UnavailableException(
                    "Its installation failed (" + NestedExceptionUtils.getMostSpecificCause(e) + "). If its agent could"
                            + " not attach, run on a JDK with -XX:+EnableDynamicAgentLoading and without"
                            + " -XX:+DisableAttachMechanism. Remove the cause and restart the JVM.",
                    e);
        }
        if (!SelfTest.passes()) {
            throw new UnavailableException(SELF_TEST_FAILED);
        }
        // BlockHound asks once whether a thread is non-blocking, and while it installs, the answer is always no.
        if (!runningThreads.isEmpty()) {
            notes.add("The threads " + runningThreads + " were started before BlockHound, which never watches one that"
                    + " was active during its installation. Turn BlockHound on in the first context of this JVM.");
        }
        OffloadBlockHoundIntegration.onApply = this::onSecondInstall;
    }

    private static void markJdbcConnections(BlockHound.Builder builder) {
        String text = "Ljava/lang/String;";
        for (String source : JdbcConnections.SOURCES) {
            for (String parameters :
                    List.of("", text, text + text, text + text + text, text + "Ljava/util/Properties;")) {
                builder.markAsBlocking(source, JdbcConnections.METHOD, "(" + parameters + ")Ljava/sql/Connection;");
            }
        }
    }

    private void onBlockingCall(BlockingMethod method) {
        if (Thread.currentThread() instanceof SelfTest test) {
            test.dispatcher.dispatch(method, false);
        } else {
            dispatcher.dispatch(method, installedAgain);
        }
    }

    /** Whoever calls install() expects blocking calls to throw, and their tests would otherwise pass unchecked. */
    private synchronized void onSecondInstall() {
        if (!installedAgain) {
            installedAgain = true;
            notes.add(INSTALLED_AGAIN);
            log.warn(INSTALLED_AGAIN);
        }
    }

    /** The installation's side effects, and whether other code has tried to install again. */
    Stream<String> notes() {
        return notes.stream();
    }

    /** Says so if the integration beans of {@code context} are not those that were applied. */
    Optional<String> compareIntegrations(ApplicationContext context) {
        Set<String> wanted = new TreeSet<>(List.of(context.getBeanNamesForType(BlockHoundIntegration.class)));
        String once = "BlockHound installs once for each JVM, and did so with the BlockHoundIntegration beans "
                + integrationBeans;
        if (!wanted.equals(integrationBeans)) {
            return Optional.of(once + ". This context has " + wanted + ", and the difference has no effect. Start it"
                    + " in a JVM of its own, or use offload.blockhound.allow.");
        }
        if (!wanted.isEmpty() && integrationLoader.get() != context.getClassLoader()) {
            return Optional.of(once + ". If you have changed one since then, restart the JVM.");
        }
        return Optional.empty();
    }
}
