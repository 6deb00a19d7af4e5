package dev.offload.offloading.mockito;

import org.mockito.MockingDetails;
import org.mockito.Mockito;
import org.mockito.internal.stubbing.InvocationContainerImpl;

/** Recognises the invocation that ends {@code doReturn(…).when(spy)}, which has to reach the spy on the test's thread. */
public final class Stubbing {
    private Stubbing() {}

    /** Mockito's public API does not tell whether a stub is pending, so this asks the class behind it. */
    public static boolean isInProgress(Object target) {
        MockingDetails details = Mockito.mockingDetails(target);
        return details.isMock()
                && details.getMockHandler().getInvocationContainer() instanceof InvocationContainerImpl stubs
                && stubs.hasAnswersForStubbing();
    }
}
