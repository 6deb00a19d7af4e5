package dev.offload.benchmarks.client;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** One request and what became of it. Use it on the client's thread only. */
public final class Exchange {

    public enum End {
        /** A whole response came, of any status. */
        ANSWERED,
        /** The client closed the connection. */
        ABANDONED,
        /** The server closed it, or it failed. */
        BROKEN
    }

    public final Request request;
    final CRC32 checksum = new CRC32();
    int status;

    @Nullable
    Channel channel;

    @Nullable
    Throwable failure;

    private final Consumer<Exchange> whenEnded;
    private final long startedAt = System.nanoTime();
    private long firstBytesAt;
    private long endedAt;
    private long length;
    private @Nullable End end;

    public Exchange(Request request, Consumer<Exchange> whenEnded) {
        this.request = request;
        this.whenEnded = whenEnded;
    }

    /** Closes the connection, unless the exchange has ended. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void abandon() {
        if (end == null) {
            finish(End.ABANDONED);
            if (channel != null) {
                channel.close();
            }
        }
    }

    void received(ByteBuf content) {
        if (content.isReadable()) {
            boolean first = length == 0;
            length += content.readableBytes();
            checksum.update(content.nioBuffer());
            if (first) {
                firstBytesAt = System.nanoTime();
            }
        }
    }

    void finish(End how) {
        if (end == null) {
            end = how;
            endedAt = System.nanoTime();
            whenEnded.accept(this);
        }
    }

    public @Nullable End end() {
        return end;
    }

    /** 0 if no response began. */
    public int status() {
        return status;
    }

    public boolean isRight() {
        return end == End.ANSWERED
                && status == 200
                && length == request.expected.length()
                && checksum.getValue() == request.expected.checksum;
    }

    public double millis() {
        return (endedAt - startedAt) / 1e6;
    }

    public double millisToFirstBytes() {
        return (firstBytesAt - startedAt) / 1e6;
    }

    @Override
    public String toString() {
        return "%s: %s with status %d and %d bytes (a right answer has %d)%s"
                .formatted(
                        request.path,
                        end,
                        status,
                        length,
                        request.expected.length(),
                        failure == null ? "" : ", " + failure);
    }
}
