package dev.offload.detection.blockhound;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.function.Consumer;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.ReflectionUtils;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingMethod;
import reactor.blockhound.integration.BlockHoundIntegration;
import reactor.blockhound.shaded.net.bytebuddy.agent.ByteBuddyAgent;

/** Attaches BlockHound's agent and has it instrument the JVM. */
final class Agent {

    private static final String BUILDER = BlockHound.Builder.class.getName();

    private Agent() {}

    /** An integration may replace {@code callback} with its own. */
    static void install(Consumer<BlockingMethod> callback, Collection<BlockHoundIntegration> integrations)
            throws UnavailableException {
        Instrumentation instrumentation = attach();
        ParameterNames parameterNames = new ParameterNames();
        instrumentation.addTransformer(parameterNames, true);
        try {
            BlockHound.builder()
                    .blockingMethodCallback(callback)
                    .loadIntegrations(integrations.toArray(BlockHoundIntegration[]::new))
                    // A second install() returns without a sign. This way it shows up as a call: see isInstall.
                    .markAsBlocking(BUILDER, "install", "()V")
                    .addDynamicThreadPredicate(thread -> true)
                    .with(keepingThreadsUndecided(instrumentation))
                    .install();
        } finally {
            instrumentation.removeTransformer(parameterNames);
        }
    }

    static boolean isInstall(Object[] call) {
        return BUILDER.equals(call[0]);
    }

    private static Instrumentation attach() throws UnavailableException {
        try {
            return ByteBuddyAgent.install();
        } catch (IllegalStateException e) {
            throw new UnavailableException(
                    "Its agent could not attach (" + NestedExceptionUtils.getMostSpecificCause(e) + "). Run on a JDK"
                            + " with -XX:+EnableDynamicAgentLoading and without -XX:+DisableAttachMechanism, or pass"
                            + " BlockHound's jar to -javaagent.",
                    e);
        }
    }

    /**
     * While it installs, BlockHound watches no thread, and a thread that parks in that time would stay unwatched for
     * life. Event loops that an earlier context started do just that. The first use of the instrumentation is the one
     * moment after BlockHound has reset its predicates and before any method consults them.
     */
    private static Instrumentation keepingThreadsUndecided(Instrumentation real) {
        return (Instrumentation) Proxy.newProxyInstance(
                Agent.class.getClassLoader(), new Class<?>[] {Instrumentation.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("addTransformer")) {
                        AgentRuntime.ASKED_EACH_TIME.set(thread -> true);
                    }
                    return ReflectionUtils.invokeMethod(method, real, arguments);
                });
    }
}
