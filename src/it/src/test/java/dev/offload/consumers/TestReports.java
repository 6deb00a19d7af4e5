package dev.offload.consumers;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.w3c.dom.Element;

/** What Surefire reported when it ran a consumer's tests. */
final class TestReports {

    /** {@code failure} is the message, and empty for a test that passed. */
    record Result(String name, String failure) {}

    private TestReports() {}

    /** {@code testClass} is the end of a class's name. */
    static List<Result> of(String consumer, String boot, String testClass) throws IOException {
        Path directory = Jar.of(consumer, boot).path().resolveSibling("surefire-reports");
        List<Result> results = new ArrayList<>();
        try (DirectoryStream<Path> reports = Files.newDirectoryStream(directory, "TEST-*" + testClass + ".xml")) {
            for (Path report : reports) {
                Xml.named(Xml.read(report), "testcase")
                        .forEach(test -> results.add(new Result(test.getAttribute("name"), failure(test))));
            }
        }
        return results;
    }

    private static String failure(Element test) {
        return Stream.of("failure", "error", "skipped")
                .flatMap(kind -> Xml.named(test, kind))
                .map(problem -> problem.getAttribute("message").isEmpty()
                        ? problem.getTagName()
                        : problem.getAttribute("message"))
                .findFirst()
                .orElse("");
    }
}
