package dev.offload;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackageRulesTest {

    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.offload");

    @Test
    void noPackagesDependOnEachOther() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(LIBRARY);
    }

    @Test
    void nettyIsKnownToTheWatchdogTheWiringAndItsOwnPackage() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "dev.offload.detection.watchdog", "dev.offload.offloading.netty", "dev.offload.autoconfigure")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.netty..", "reactor.netty..")
                .check(LIBRARY);
    }

    @Test
    void apiIsFourTypes() {
        assertThat(LIBRARY.getPackage("dev.offload").getClasses().stream()
                        .filter(type -> type.isTopLevelClass() && !type.isArray())
                        .map(JavaClass::getSimpleName))
                .containsExactlyInAnyOrder(
                        "Blocking", "NonBlocking", "Offload", "OffloadRejectedException", "package-info");
    }

    @Test
    void mechanismsKnowNeitherBootNorTheMeters() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.offload.autoconfigure", "dev.offload.metrics")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.offload.autoconfigure",
                        "dev.offload.metrics",
                        "io.micrometer.core..",
                        "org.springframework.boot..")
                .check(LIBRARY);
    }

    @Test
    void schedulerStandsOnReactorAlone() {
        classes()
                .that()
                .resideInAPackage("dev.offload.offloading.scheduler")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.offload",
                        "dev.offload.offloading.scheduler",
                        "dev.offload.util",
                        "java..",
                        "reactor.core..",
                        "org.slf4j",
                        "org.jspecify..",
                        "")
                .check(LIBRARY);
    }

    @ParameterizedTest
    @CsvSource({
        "org.springframework.web.reactive.socket.., dev.offload.offloading.websocket",
        "org.springframework.graphql.., dev.offload.offloading.graphql",
        "graphql.., dev.offload.offloading.graphql",
        "org.dataloader.., dev.offload.offloading.graphql",
        "org.springframework.messaging.., dev.offload.offloading.rsocket",
        "io.rsocket.., dev.offload.offloading.rsocket",
        "org.springframework.web.reactive.function.client.., dev.offload.offloading.client",
        "org.springframework.web.reactive.function.server.., dev.offload.offloading.webflux",
        "org.springframework.web.reactive.result.., dev.offload.offloading.webflux",
        "org.springframework.web.reactive, dev.offload.offloading.webflux",
        "org.springframework.cloud.., dev.offload.offloading.gateway",
        "org.springframework.orm.., dev.offload.offloading.transaction",
        "jakarta.servlet.., dev.offload.offloading.servlet",
        "reactor.blockhound.., dev.offload.detection.blockhound",
        "org.springframework.security.., dev.offload.offloading.security",
        "org.springframework.transaction.., dev.offload.offloading.transaction",
        "io.lettuce.., dev.offload.autoconfigure",
        "org.springframework.data.redis.., dev.offload.autoconfigure",
        "com.mongodb.., dev.offload.autoconfigure",
        "kotlin.., dev.offload.offloading.kotlin",
        "kotlinx.., dev.offload.offloading.kotlin",
        "org.mockito.., dev.offload.offloading.mockito",
        "org.springframework.boot.actuate.., dev.offload.metrics"
    })
    void optionalLibraryIsKnownToOnePackageAndTheWiring(String library, String owner) {
        noClasses()
                .that()
                .resideOutsideOfPackages(owner, "dev.offload.autoconfigure")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(LIBRARY);
    }
}
