package dev.weft.memory;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The conformance cases: those in the folder that {@code weft.cases} names, or else the project's own. */
final class Cases {
    private Cases() {}

    static Path path(String name) {
        return Path.of(System.getProperty("weft.cases", "src/test/resources/cases"), name);
    }

    static List<JsonObject> lines(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .map(line -> JsonParser.parseString(line).getAsJsonObject())
                .toList();
    }
}
