package dev.offload.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Reads the manual's tables, for tests that hold them to the code. */
public final class Docs {

    private Docs() {}

    /** The cells, without backticks, of the rows whose first cell starts with {@code prefix}. */
    public static List<List<String>> rows(String page, String prefix) {
        try {
            return Files.readAllLines(Path.of("../docs", page)).stream()
                    .filter(line -> line.startsWith("| " + prefix))
                    .map(line -> Arrays.stream(line.substring(1).split("\\|"))
                            .map(cell -> cell.replace("`", "").strip())
                            .toList())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
