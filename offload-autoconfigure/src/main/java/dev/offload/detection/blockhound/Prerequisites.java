package dev.offload.detection.blockhound;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** Checks for BlockHound's jar and JVM flag without loading it, as a failed installation cannot be repeated. */
final class Prerequisites {

    private static final String FLAG = "AllowRedefinitionToAddDeleteMethods";

    private static final String MISSING_FLAG = """
            The JVM was started without %1$s. To use BlockHound, add it and restart:
              Maven:  mvn spring-boot:run -Dspring-boot.run.jvmArguments=%1$s
                      mvn test -DargLine=%1$s
              Gradle: tasks.bootRun { jvmArgs("%1$s") }
                      tasks.test { jvmArgs("%1$s") }
              IDE:    add %1$s to the run configuration's VM options""".formatted("-XX:+" + FLAG);

    private Prerequisites() {}

    static void check() throws UnavailableException {
        if (Prerequisites.class.getResource("/reactor/blockhound/BlockHound.class") == null) {
            throw new UnavailableException("io.projectreactor.tools:blockhound is not on the class path.");
        }
        if (!flagIsSet()) {
            throw new UnavailableException(MISSING_FLAG);
        }
    }

    private static boolean flagIsSet() throws UnavailableException {
        try {
            return Boolean.parseBoolean(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .getVMOption(FLAG)
                    .getValue());
        } catch (RuntimeException | LinkageError e) {
            throw new UnavailableException(
                    "It needs a HotSpot JVM that has the module jdk.management and the option " + FLAG + " (" + e
                            + ").",
                    e);
        }
    }
}
