package dev.offload.detection.findings;

import java.util.List;

/** One context's use of a detector that the whole JVM shares. */
public interface Source extends AutoCloseable {

    /** Returns once the calls that have ended so far are delivered. */
    void flush();

    /** Whether a call that is not allowed throws. */
    boolean fails();

    /** Where the detector falls short of what the context asks for. */
    List<String> notes();

    /** The context gets no further calls. */
    @Override
    void close();
}
