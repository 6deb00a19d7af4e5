package dev.offload.sample;

import dev.offload.support.App;
import dev.offload.support.Programs;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What the sample's tests share. */
public final class Sample {

    private Sample() {}

    public static App start(String... properties) {
        return App.webFlux(SampleApplication.class)
                .with(App.Feature.JDBC)
                .properties(properties)
                .start();
    }

    public static JsonNode json(String text) {
        return JsonMapper.shared().readTree(text);
    }

    /** Finds a program on the PATH, as {@link Programs#require} has it. */
    public static Path program(String name) {
        return Programs.require(
                Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                        .map(directory -> Path.of(directory, name))
                        .filter(Files::isExecutable)
                        .findFirst(),
                name + " on the PATH");
    }
}
