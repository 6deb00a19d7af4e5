package dev.offload.detection.blockhound;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import reactor.blockhound.BlockingMethod;
import reactor.blockhound.BlockingOperationError;
import reactor.blockhound.integration.BlockHoundIntegration;

/** The JVM's one BlockHound installation: ours, or that of other code which came first. */
final class Installation {

    private static final Logger log = LoggerFactory.getLogger(Installation.class);

    private static final String FOREIGN = "Other code installed BlockHound first. Its choice of threads and its"
            + " allowances apply, and its callback still gets every call, whatever offload.blockhound.mode and"
            + " offload.blockhound.allow say.";

    private static final String INSTALLED_AGAIN = "The application called BlockHound's install() after Offload had"
            + " installed it. From now on blocking calls throw, unless an integration has set a callback. The callback"
            + " and the allowances given to that install() are lost. Declare them as a BlockHoundIntegration bean,"
            + " install before the first context starts, or set offload.blockhound.enabled=false.";

    private static @Nullable Installation instance;
    private static @Nullable String failure;

    final Dispatcher dispatcher = new Dispatcher();

    private final boolean foreign = AgentRuntime.isInstalled();
    private final AppliedBeans appliedBeans;
    private volatile boolean installedAgain;

    private Installation(Set<String> beans, ApplicationContext context) {
        appliedBeans = new AppliedBeans(foreign ? Set.of() : beans, context);
    }

    /** Installs on first use, with that context's integration beans. Each use proves that detection works. */
    static synchronized Installation get(ApplicationContext context) throws UnavailableException {
        // After a failure, BlockHound's install() returns normally and does nothing.
        if (failure != null) {
            throw new UnavailableException(failure);
        }
        if (instance == null) {
            Map<String, BlockHoundIntegration> integrations = context.getBeansOfType(BlockHoundIntegration.class);
            try {
                instance = new Installation(integrations.keySet(), context).connect(integrations);
            } catch (UnavailableException e) {
                failure = e.reason();
                throw e;
            }
        }
        if (!SelfTest.passes()) {
            throw new UnavailableException("The self-test's sleep on a non-blocking thread went undetected. "
                    + (instance.foreign
                            ? "Other code installed BlockHound first, and either failed or left out Reactor's"
                                    + " integration. Remove that installation, or have it call loadIntegrations()."
                            : "Look for a BlockHoundIntegration that allows Thread#sleep or replaces the predicate"
                                    + " for non-blocking threads."));
        }
        return instance;
    }

    private Installation connect(Map<String, BlockHoundIntegration> integrations) throws UnavailableException {
        try {
            if (foreign) {
                listen(thread -> true);
            } else {
                Agent.install(this::throwIfInstalledAgain, integrations.values());
                // The choice of threads moves into our callback, as a second install() may come from any thread.
                listen(AgentRuntime.WATCHED.get());
                AgentRuntime.WATCHED.set(thread -> true);
            }
            return this;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            throw new UnavailableException(
                    "Its installation failed (" + NestedExceptionUtils.getMostSpecificCause(e)
                            + "). Remove the cause and restart the JVM.",
                    e);
        }
    }

    private void listen(Predicate<Thread> watched) throws ReflectiveOperationException {
        Consumer<Object[]> theirs = AgentRuntime.CALLBACK.get();
        AgentRuntime.CALLBACK.set(call -> {
            Thread thread = Thread.currentThread();
            if (Agent.isInstall(call)) {
                noteSecondInstall();
            } else if (watched.test(thread)) {
                if (thread instanceof SelfTest test) {
                    test.receive(call);
                } else {
                    dispatcher.dispatch(call, theirs);
                }
            }
        });
    }

    private void noteSecondInstall() {
        if (!installedAgain) {
            installedAgain = true;
            log.warn(INSTALLED_AGAIN);
        }
    }

    private void throwIfInstalledAgain(BlockingMethod method) {
        if (installedAgain) {
            throw new BlockingOperationError(method);
        }
    }

    /** Where this installation differs from what {@code context} asks for. */
    List<String> notes(ApplicationContext context) {
        List<String> notes = new ArrayList<>();
        if (foreign) {
            notes.add(FOREIGN);
        }
        if (installedAgain) {
            notes.add(INSTALLED_AGAIN);
        }
        appliedBeans
                .note(Set.of(context.getBeanNamesForType(BlockHoundIntegration.class)), context)
                .ifPresent(notes::add);
        return notes;
    }
}
