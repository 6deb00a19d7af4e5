package dev.offload.detection.watchdog;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.NonBlocking;
import reactor.netty.resources.LoopResources;

/**
 * The global loops that Reactor Netty gives to each client or server that has none of its own. Asking for them would
 * create them, so they are asked for only once a thread of their name runs.
 */
public final class SharedLoops implements LoopGroup {

    private final Pattern threadName;
    private final Supplier<LoopResources> resources;

    /** The latest group on NIO and on the native transport. Only the watchdog's thread uses it. */
    private final Map<Boolean, NettyLoops> groups = new HashMap<>();

    /** {@code prefix} is what a thread's name has before its transport: {@code reactor-http}. */
    public SharedLoops(String prefix, Supplier<LoopResources> resources) {
        this.threadName = Pattern.compile(Pattern.quote(prefix) + "-(\\w+)-\\d+");
        this.resources = resources;
    }

    @Override
    public @Nullable Loop loopOf(Thread thread) {
        if (!(thread instanceof NonBlocking)) {
            return null;
        }
        Matcher name = threadName.matcher(thread.getName());
        if (!name.matches()) {
            return null;
        }
        boolean useNative = !name.group(1).equals("nio");
        // The known group comes first, so that its threads do not bring the resources back after they are disposed.
        NettyLoops known = groups.get(useNative);
        Loop loop = known == null ? null : known.loopOf(thread);
        if (loop != null) {
            return loop;
        }
        // Clients run on the same loops, but onClient would start all of their threads.
        NettyLoops current = new NettyLoops(resources.get().onServer(useNative));
        groups.put(useNative, current);
        return current.loopOf(thread);
    }

    @Override
    public boolean isClosed() {
        return false;
    }
}
