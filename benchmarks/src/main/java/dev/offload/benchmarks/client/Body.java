package dev.offload.benchmarks.client;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/** Rows as the servers must send them. It is written here without Jackson, to check them against. */
public final class Body {

    public enum Format {
        JSON("application/json"),
        NDJSON("application/x-ndjson");

        public final String mediaType;

        Format(String mediaType) {
            this.mediaType = mediaType;
        }
    }

    public static final Body ITEM = new Body(Format.JSON, row(0));

    public final Format format;
    final byte[] bytes;
    final long checksum;

    private Body(Format format, String text) {
        this.format = format;
        this.bytes = text.getBytes(StandardCharsets.UTF_8);
        CRC32 crc = new CRC32();
        crc.update(bytes);
        this.checksum = crc.getValue();
    }

    public static Body rows(int count, Format format) {
        List<String> rows = IntStream.range(0, count).mapToObj(Body::row).toList();
        return new Body(
                format, format == Format.JSON ? "[" + String.join(",", rows) + "]" : String.join("\n", rows) + "\n");
    }

    public int length() {
        return bytes.length;
    }

    private static String row(int id) {
        return "{\"id\":" + id + ",\"name\":\"item-" + id + "\"}";
    }
}
