package dev.weft.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** A user's layouts, good and bad, which are not on the tests' own class path. */
public final class AcmeClasses {
    private AcmeClasses() {}

    /** Returns the folder of the classes, whose name has a space. */
    public static Path compile(Path folder) throws IOException {
        Path classes = folder.resolve("my classes");
        int status = ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "-proc:none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "-d",
                        classes.toString(),
                        "src/test/resources/acme/Layouts.java");
        assertEquals(0, status);
        Files.delete(classes.resolve("acme/Layouts$Removed.class"));
        return classes;
    }
}
