package dev.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.function.Executable;

final class Console {
    private Console() {}

    /** Runs a program and returns what it printed. */
    static String outputOf(Executable program) {
        PrintStream original = System.out;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        System.setOut(new PrintStream(bytes, true, UTF_8));
        try {
            assertDoesNotThrow(program);
        } finally {
            System.setOut(original);
        }
        return bytes.toString(UTF_8).replace(System.lineSeparator(), "\n");
    }
}
