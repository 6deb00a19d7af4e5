package dev.offload.support;

import dev.offload.offloading.context.Caller;
import dev.offload.offloading.context.RequestInfo;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import reactor.util.context.Context;

/** A web request, for tests that have no server. */
public final class FakeRequest implements RequestInfo {
    private final String id;
    private final AtomicBoolean hasCall = new AtomicBoolean();

    public volatile boolean finished;

    public FakeRequest(String id) {
        this.id = id;
    }

    public Context context() {
        return new Caller(this, null, Map.of()).putInto(Context.empty());
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public boolean claimFirstCall() {
        return !hasCall.getAndSet(true);
    }

    @Override
    public boolean isServerSubscriber(Object subscriber) {
        return false;
    }

    @Override
    public boolean isFinished() {
        return finished;
    }
}
