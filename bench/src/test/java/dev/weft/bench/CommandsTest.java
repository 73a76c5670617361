package dev.weft.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Profile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class CommandsTest {
    @TempDir
    Path folder;

    @Test
    void benchWritesALineForEachWorkload() throws Exception {
        Path json = folder.resolve("out.jsonl");
        String table = run(new BenchCommand(), "--quick", "--workloads", workloads(""), "--json", json);
        JsonObject line = JsonParser.parseString(Files.readString(json)).getAsJsonObject();
        assertEquals(Set.of("id", "seconds"), line.keySet());
        assertEquals("a, \"é\" $1", line.get("id").getAsString());
        assertTrue(table.contains("memcpy"), table);
    }

    @Test
    void aFailureInTheForkNamesTheWorkloadAndWritesNothing() throws IOException {
        Path json = folder.resolve("out.jsonl");
        assertRefused("$1: ", new BenchCommand(), "--workloads", workloads(", \"to\": \"complex64\""), "--json", json);
        assertFalse(Files.exists(json));
    }

    @Test
    void badOptionsAreRefusedBeforeAnythingRuns() throws IOException {
        Path file = workloads("");
        assertRefused("replace", new BenchCommand(), "--workloads", file, "--json", file);
        assertRefused("folder", new BenchCommand(), "--json", folder.resolve("absent/out"));
        assertRefused("not 0", new BenchCommand(), "--threads", 0);
        assertRefused("not \"100\"", new RaceCommand(), "--set", "run-bits=100");
        assertRefused("not a folder", new RaceCommand(), "--out", file);
        assertRefused("absent", new RaceCommand(), "--python", folder.resolve("absent"));
        assertRefused("no knob", new TuneCommand(), "--only", "speed");
        assertRefused("at most 10", new TuneCommand(), "--minutes", 11);
    }

    @Test
    void tuningSomeKnobsKeepsTheRestOfTheProfile() throws Exception {
        Path file = folder.resolve("profile");
        Files.writeString(file, Profile.format(Map.of(Knob.THREAD_KIB, 64)));
        String progress = run(new TuneCommand(), "--only", "run-bits", "--minutes", 0.001, "--out", file);
        assertTrue(progress.contains("out of time"), progress);
        assertEquals(Map.of(Knob.THREAD_KIB, 64), Profile.load(file.toString()));
    }

    private Path workloads(String moreFields) throws IOException {
        return Files.writeString(
                folder.resolve("my workloads.jsonl"),
                "{\"id\": \"a, \\\"é\\\" $1\", \"dtype\": \"int8\", \"shape\": [40], \"op\": \"copy\"" + moreFields
                        + "}");
    }

    private static void assertRefused(String cause, Callable<Integer> command, Object... arguments) {
        String message =
                assertThrows(Exception.class, () -> run(command, arguments)).getMessage();
        assertTrue(message.contains(cause), message);
    }

    private static String run(Callable<Integer> command, Object... arguments) throws Exception {
        StringWriter out = new StringWriter();
        new CommandLine(command)
                .setOut(new PrintWriter(out))
                .parseArgs(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        assertEquals(0, command.call());
        return out.toString();
    }
}
