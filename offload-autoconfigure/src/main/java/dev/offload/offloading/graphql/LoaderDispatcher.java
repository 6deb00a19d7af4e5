package dev.offload.offloading.graphql;

import graphql.schema.DataFetchingEnvironment;
import graphql.schema.DelegatingDataFetchingEnvironment;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.dataloader.DataLoader;
import org.dataloader.DataLoaderRegistry;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Schedulers;

/**
 * Dispatches the {@link DataLoader}s that one execution's offloaded methods use. GraphQL Java dispatches when a level's
 * data fetchers have returned, which for ours is before their methods run, so their keys would wait for ever.
 */
final class LoaderDispatcher {
    /** Lets the engine, which may be slower than a worker, submit the rest of a list's fields. */
    private static final long POLL_MILLIS = 5;

    /** A method that blocks on its own key would otherwise never return. */
    private static final long MAX_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Guarded by this, as are the other fields. A poll is scheduled while it is not empty. */
    private final Set<DataLoader<?, ?>> used = new HashSet<>();

    private int unfinished;
    private boolean beganSincePoll;
    private long deadline;

    static Fetch begin(DataFetchingEnvironment environment) {
        LoaderDispatcher dispatcher = Objects.requireNonNull(
                environment.getGraphQlContext().computeIfAbsent(LoaderDispatcher.class, key -> new LoaderDispatcher()));
        dispatcher.began();
        return new Fetch(environment, dispatcher);
    }

    private synchronized void began() {
        unfinished++;
        beganSincePoll = true;
    }

    private synchronized void ended() {
        unfinished--;
    }

    private synchronized void use(DataLoader<?, ?> loader) {
        if (used.isEmpty()) {
            deadline = System.nanoTime() + MAX_WAIT_NANOS;
            beganSincePoll = false;
            schedulePoll();
        }
        used.add(loader);
    }

    /** Not on the method's scheduler, whose threads may all be waiting for this, and where a batch loader may block. */
    @SuppressWarnings("FutureReturnValueIgnored") // A batch's failure reaches the futures of its keys.
    private void schedulePoll() {
        Schedulers.boundedElastic()
                .schedule(() -> takeDue().forEach(DataLoader::dispatch), POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    private synchronized List<DataLoader<?, ?>> takeDue() {
        List<DataLoader<?, ?>> loaders = List.copyOf(used);
        boolean quiet = unfinished == 0 && !beganSincePoll;
        beganSincePoll = false;
        if (quiet) {
            used.clear();
            return loaders;
        }
        schedulePoll();
        if (System.nanoTime() - deadline < 0) {
            return List.of();
        }
        deadline = System.nanoTime() + MAX_WAIT_NANOS;
        return loaders;
    }

    /** The environment of one offloaded method, which notes the loaders that it hands out. */
    static final class Fetch extends DelegatingDataFetchingEnvironment {
        private final LoaderDispatcher dispatcher;
        private final AtomicBoolean ended = new AtomicBoolean();

        private Fetch(DataFetchingEnvironment environment, LoaderDispatcher dispatcher) {
            super(environment);
            this.dispatcher = dispatcher;
        }

        /** The method has returned and its result is subscribed to, or it will never run. */
        void end() {
            if (!ended.getAndSet(true)) {
                dispatcher.ended();
            }
        }

        @Override
        public <K, V> @Nullable DataLoader<K, V> getDataLoader(String name) {
            DataLoader<K, V> registered = super.getDataLoaderRegistry().getDataLoader(name);
            if (registered != null) {
                dispatcher.use(registered);
            }
            return super.getDataLoader(name);
        }

        @Override
        public DataLoaderRegistry getDataLoaderRegistry() {
            DataLoaderRegistry registry = super.getDataLoaderRegistry();
            registry.getDataLoaders().forEach(dispatcher::use);
            return registry;
        }
    }
}
