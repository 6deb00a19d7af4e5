package dev.offload.detection.blockhound;

import dev.offload.detection.findings.Receivers.Receiver;
import dev.offload.detection.findings.Source;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;

/** One context's use of BlockHound, which stays installed after it. */
final class BlockHoundSource implements Source {

    private final Installation installation;
    private final Receiver receiver;
    private final Optional<String> integrationsNote;

    BlockHoundSource(Receiver receiver, ApplicationContext context) throws UnavailableException {
        this.receiver = receiver;
        installation = Installation.get(context);
        integrationsNote = installation.compareIntegrations(context);
        installation.dispatcher.receivers.add(receiver);
    }

    @Override
    public void flush() {
        // A call is delivered before it is made.
    }

    @Override
    public boolean fails() {
        return installation.dispatcher.receivers.anyFails();
    }

    @Override
    public List<String> notes() {
        return Stream.concat(installation.notes(), integrationsNote.stream()).toList();
    }

    @Override
    public void close() {
        installation.dispatcher.receivers.remove(receiver);
    }
}
