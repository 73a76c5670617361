package dev.weft.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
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
    private static final String TURNED = ", \"steps\": [[\"layout\", \"acme.Layouts.Turned\", 40]]";

    @TempDir
    Path folder;

    @Test
    void benchWritesALineForEachWorkloadWithTheMedianOfItsForks() throws Exception {
        Path json = folder.resolve("out.jsonl");
        String table = run(
                new BenchCommand(),
                "--quick",
                "--forks",
                2,
                "--class-path",
                AcmeClasses.compile(folder),
                "--workloads",
                workloads(TURNED),
                "--json",
                json);
        JsonObject line = JsonParser.parseString(Files.readString(json)).getAsJsonObject();
        assertEquals(Set.of("id", "seconds", "forks"), line.keySet());
        List<JsonElement> forks = line.getAsJsonArray("forks").asList();
        assertEquals(2, forks.size());
        assertEquals(
                (forks.get(0).getAsDouble() + forks.get(1).getAsDouble()) / 2,
                line.get("seconds").getAsDouble());
        assertEquals("a, \"é\" $1", line.get("id").getAsString());
        assertTrue(table.contains("memcpy"), table);
    }

    @Test
    void aFailureInTheForkNamesTheWorkloadAndWritesNothing() throws IOException {
        Path json = folder.resolve("out.jsonl");
        Path classes = AcmeClasses.compile(folder);
        Path file = workloads(", steps: [[layout, acme.Layouts.Throwing, [40]]]");
        String cause = "$1: acme.Layouts$Complaint: no way";
        assertRefused(cause, new BenchCommand(), "-cp", classes, "--workloads", file, "--json", json);
        assertRefused(cause, new RaceCommand(), "-cp", classes, "--workloads", file, "--no-peers");
        assertRefused(cause, new TuneCommand(), "-cp", classes, "--workloads", file, "--out", json);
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
        assertRefused("not both", new BenchCommand(), "--computed", 1, "--workloads", file);
        assertRefused("not both", new RaceCommand(), "--computed", 1, "--everyday", 1);
        assertRefused("needs --everyday", new BenchCommand(), "--rounds", 1);
        assertRefused("--forks must be 1 to", new BenchCommand(), "--forks", 0);
        assertRefused("needs --workloads", new BenchCommand(), "--class-path", folder);
        assertRefused("need --workloads", new TuneCommand(), "--heap");
        assertRefused("the workload file", new TuneCommand(), "--workloads", file, "--out", file, "--replace");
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
        Path classes = AcmeClasses.compile(folder);
        for (String option : List.of("--replace", "--forks=1")) {
            run(
                    new RaceCommand(),
                    option,
                    "--no-peers",
                    "--class-path",
                    classes,
                    "--workloads",
                    workloads(TURNED),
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

    @Test
    void tuningForWorkloadsKeepsTheKnobsThatDoNotAffectThem() throws Exception {
        Path file = Files.writeString(folder.resolve("profile"), Profile.format(Map.of(Knob.SELECT_BITS, 128)));
        String progress = run(
                new TuneCommand(),
                "-cp",
                AcmeClasses.compile(folder),
                "--workloads",
                workloads(TURNED),
                "--minutes",
                0.001,
                "--out",
                file);
        assertTrue(progress.contains("cast-bits affects none of the workloads"), progress);
        assertEquals(Map.of(Knob.SELECT_BITS, 128), Profile.load(file.toString()));
    }

    @Test
    void aSuiteRunsInEachFork() throws Exception {
        Path json = folder.resolve("out.jsonl");
        String tables = run(
                new BenchCommand(),
                "--suite",
                "SCALE",
                "--forks",
                2,
                "--workloads",
                workloads(", steps: [[slice, ':5']]"),
                "--json",
                json);
        assertEquals(2, tables.lines().filter(line -> line.contains("é")).count(), tables);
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
