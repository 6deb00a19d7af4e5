package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@FieldSource(Boot.EACH)
class ClassPathIT {

    @Parameter
    String boot;

    @ParameterizedTest
    @ValueSource(strings = {"webflux", "webflux-full", "aot", "mvc", "no-web", "no-blockhound"})
    void springReactorAndMicrometerAreThoseOfTheConsumersBoot(String consumer) throws IOException {
        assertThat(Jar.of(consumer, boot).libraries())
                .filteredOn(jar -> jar.matches("(spring|reactor|micrometer|context-propagation)-.*"))
                .contains("spring-boot-" + boot + ".jar")
                .isSubsetOf(Pom.jarsOfBoot(boot));
    }

    @Test
    void starterAddsOnlyBlockHoundAndJSpecifyToWhatBootManagesAndMicrometerNeeds() throws IOException {
        Set<String> managed = Pom.jarsOfBoot(boot);

        assertThat(Jar.of("no-web", boot).libraries())
                .filteredOn(jar -> !managed.contains(jar))
                .allMatch(jar -> jar.matches("(offload|blockhound|jspecify|common|HdrHistogram|LatencyUtils)-.*"));
    }

    /** The other tests show that the library works without these only as long as they are really absent. */
    @ParameterizedTest
    @CsvSource({
        "webflux, actuator|security|tracing|spring-tx|webmvc|tomcat|graphql|rsocket|messaging",
        "graphql-rsocket, webflux|webmvc|actuator|security",
        "mvc, webflux|netty|actuator|security|spring-tx",
        "no-web, spring-web|netty|tomcat|actuator|security|spring-tx|logback",
        "no-blockhound, blockhound|byte-buddy"
    })
    void consumerLacksTheOptionalLibraries(String consumer, String absent) throws IOException {
        assertThat(Jar.of(consumer, boot).libraries())
                .isNotEmpty()
                .noneMatch(Pattern.compile(absent).asPredicate());
    }
}
