package dev.offload.consumers;

import static dev.offload.consumers.Pom.GROUP;
import static dev.offload.consumers.Pom.LIBRARY;
import static dev.offload.consumers.Pom.VERSION;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PublishedFilesIT {

    private static final String STARTER = "offload-spring-boot-starter";
    private static final String TEST_STARTER = STARTER + "-test";

    @ParameterizedTest
    @ValueSource(strings = {STARTER, TEST_STARTER, LIBRARY})
    void pomStandsAloneAndManagesNoVersions(String artifact) {
        assertThat(Pom.of(GROUP, artifact, VERSION).sections())
                .contains("licenses", "dependencies")
                .doesNotContain("parent", "dependencyManagement", "profiles", "repositories");
    }

    /** Gradle takes the highest version that anyone asks for, even over the application's Boot release. */
    @Test
    void starterAsksForNoVersionNewerThanTheOldestBoots() {
        Set<String> oldest = Pom.jarsOfBoot(Boot.OLDEST);

        assertThat(Pom.of(GROUP, STARTER, VERSION).dependencies())
                .filteredOn(dependency -> !oldest.contains(dependency.jar()))
                .extracting(Pom.Dependency::artifact)
                .containsExactlyInAnyOrder(LIBRARY, "blockhound", "jspecify");
    }

    @Test
    void testStarterAddsOnlyTheOldestBootsSpringTest() {
        Set<String> oldest = Pom.jarsOfBoot(Boot.OLDEST);

        assertThat(Pom.of(GROUP, TEST_STARTER, VERSION).dependencies())
                .filteredOn(dependency -> !dependency.artifact().equals(STARTER))
                .singleElement()
                .matches(dependency -> dependency.artifact().equals("spring-test"))
                .matches(dependency -> oldest.contains(dependency.jar()));
    }

    @Test
    void libraryPassesOnNoDependency() {
        assertThat(Pom.of(GROUP, LIBRARY, VERSION).dependencies()).isNotEmpty().allMatch(Pom.Dependency::optional);
    }

    @Test
    void sourcesAndJavadocComeWithTheLibrary() throws IOException {
        assertThat(Jar.ofLibrary("-sources.jar").entries())
                .contains("dev/offload/Blocking.java", "dev/offload/Offload.java");
        assertThat(Jar.ofLibrary("-javadoc.jar").entries())
                .contains("dev/offload/Blocking.html", "dev/offload/Offload.html");
    }

    @Test
    void libraryDescribesItsPropertiesToIdes() throws IOException {
        assertThat(Jar.ofLibrary(".jar").read("META-INF/spring-configuration-metadata.json"))
                .asString(StandardCharsets.UTF_8)
                .contains("\"offload.schedulers\"", "\"offload.context.mdc-keys\"", "\"offload.blockhound.mode\"")
                .containsPattern("\"offload.watchdog.threshold\",[^}]*\"description\"[^}]*\"defaultValue\": \"100ms\"")
                .containsPattern("\"offload.blockhound.profiles\",[^}]*\"defaultValue\"[^}]*local");
    }
}
