package dev.weft.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.bench.report.Output;
import dev.weft.bench.report.ResultKind;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Profile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
        assertRefused("no peer is named \"cupy\"", new RaceCommand(), "--peers", "NUMPY,cupy");
        assertRefused("not both", new RaceCommand(), "--peers", "xla", "--no-peers");
        assertRefused("not -1", new RaceCommand(), "--warm-up=-1");
        assertRefused("--per-jvm must", new RaceCommand(), "--per-jvm", 0);
        assertRefused("a seed", new RaceCommand(), "--everyday", "x");
        assertRefused("not both", new BenchCommand(), "--everyday", 1, "--workloads", file);
        assertRefused("needs --everyday", new BenchCommand(), "--rounds", 1);
        assertRefused("no knob", new TuneCommand(), "--only", "speed");
        assertRefused("at most 10", new TuneCommand(), "--minutes", 11);
    }

    @Test
    void aFileThatIsNoEarlierResultIsKept() throws IOException {
        String notes = "{\"id\": 1, \"seconds\": 2}\nMy notes\n";
        for (String name : List.of("race.md", "race.jsonl", "race.svg")) {
            Path file = Files.writeString(folder.resolve(name), notes);
            assertRefused("--replace", new RaceCommand(), "--no-peers", "--out", folder);
            assertRefused("--replace", new BenchCommand(), "--json", file);
            assertRefused("--replace", new TuneCommand(), "--out", file);
            assertEquals(notes, Files.readString(file));
            Files.delete(file);
        }
        Output.of(
                Files.writeString(folder.resolve("times"), "\uFEFF{\"id\": 1, \"seconds\": 2}\r\n"),
                ResultKind.BENCH_TIMES,
                false);
    }

    @Test
    void aRaceWritesALineForEachWarmUpAndReplacesItsOwnResults() throws Exception {
        Files.writeString(folder.resolve("race.md"), "My notes");
        for (String option : List.of("--replace", "--heap")) {
            run(
                    new RaceCommand(),
                    option,
                    "--no-peers",
                    "--workloads",
                    workloads(""),
                    "--warm-up",
                    "0.1,0",
                    "--out",
                    folder);
        }
        List<String> lines = Files.readAllLines(folder.resolve("race.jsonl"));
        assertEquals(2, lines.size());
        assertTrue(lines.getLast().contains("\"warm_up\":0.1,"), lines::toString);
        assertRefused("--replace", new BenchCommand(), "--json", folder.resolve("race.jsonl"));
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
