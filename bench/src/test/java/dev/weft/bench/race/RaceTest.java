package dev.weft.bench.race;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonParser;
import dev.weft.bench.race.Peers.Form;
import dev.weft.bench.race.Peers.Offer;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.workload.Dequantizing;
import dev.weft.bench.workload.Digest;
import dev.weft.bench.workload.PlainFormat;
import dev.weft.bench.workload.Preprocessing;
import dev.weft.bench.workload.Workload;
import dev.weft.bench.workload.Workloads;
import dev.weft.views.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RaceTest {
    @Test
    void eachPeerEntersItsFastestRightForm() {
        Digest right = new Digest(7, List.of());
        Digest wrong = new Digest(8, List.of());
        List<Form> forms = List.of(
                new Form("A", "slow", right, _ -> 3),
                new Form("A", "fast", right, _ -> 2),
                new Form("A", "wrong", wrong, _ -> 1),
                new Form("B", "wrong", wrong, _ -> 1));
        Map<String, String> notes = new HashMap<>();
        assertEquals(
                List.of(forms.get(1)),
                Lineup.entrants(
                        List.of(new Offer(forms, Map.of("C", "cannot"))),
                        peer -> right.accepts(peer, Workload.parse("{id: a, dtype: int8, shape: [9], op: copy}")),
                        notes));
        assertEquals(Map.of("B", "its result differs from Weft's", "C", "cannot"), notes);
    }

    @Test
    void reportsSummariseAndKeepAnIdAsText(@TempDir Path folder) throws Exception {
        String id = "<b>|&\"%s";
        List<Heat> heats = List.of(
                new Heat(id, id, null, 8, 2, 1, Map.of("A", 1.0, "B", 9.0), Map.of(), Map.of()),
                new Heat("two\nlines", "two", null, 8, 1, 1, Map.of("A", 8.0), Map.of(), Map.of("B", "cannot")));
        new Race(new Conditions(1, false).describe(), List.of("A", "B"), heats).save(Race.Outputs.in(folder, false));
        Race.Outputs.in(folder, false);

        String markdown = Files.readString(folder.resolve("race.md"));
        assertTrue(
                markdown.contains("best peer: 2.00x as a geometric mean, 0.50x at worst (\\<b>\\|\\&\"%s)"), markdown);
        assertTrue(markdown.contains("B sat out two lines: cannot"), markdown);
        String first = Files.readAllLines(folder.resolve("race.jsonl")).getFirst();
        assertEquals(
                id, JsonParser.parseString(first).getAsJsonObject().get("id").getAsString());
        String drawn = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("race.svg").toFile())
                .getDocumentElement()
                .getTextContent();
        assertTrue(drawn.contains(id), drawn);
    }

    @Test
    void aPeerInAnotherProcessTakesTurns() throws IOException {
        Conditions conditions = new Conditions(1, true);
        try (Racer racer = new LocalRacer(conditions);
                Peers peer = new WeftPeer(conditions)) {
            Heat heat =
                    Heat.run(Workload.parse("{id: é, dtype: int16, shape: [90], op: select}"), racer, List.of(peer));
            assertEquals(Set.of(WeftPeer.NAME), heat.peers().keySet());
        }
    }

    @Test
    void eachWarmUpIsSummarisedByFamily(@TempDir Path folder) throws IOException {
        List<Heat> heats = List.of(
                heat("a-1", 0.2, 16),
                heat("a-1", 2, 1),
                heat("a-2", 0.2, 4),
                heat("a-2", 2, 4),
                heat("b-1", 0.2, 1),
                heat("b-1", 2, 16));
        new Race(new Conditions(1, false).describe(), List.of("A"), heats).save(Race.Outputs.in(folder, false));
        String markdown = Files.readString(folder.resolve("race.md")).replaceAll(" +", " ");
        assertTrue(markdown.contains("| a | 2 | 0.50x | 0.25x | a-1 |\n| b | 1 | 4.00x | 4.00x | b-1 |"), markdown);
        assertTrue(markdown.contains("| b | 1 | 0.25x | 0.25x | b-1 |\n| a | 2 | 2.00x | 1.00x | a-2 |"), markdown);
        assertTrue(
                markdown.contains("after 2 s against the best peer: 1.00x as a geometric mean, 0.25x at worst (b-1)"),
                markdown);
    }

    private static Heat heat(String id, double warmUp, double seconds) {
        return new Heat(id, id.substring(0, 1), warmUp, 8, seconds, 1, Map.of("A", 4.0), Map.of(), Map.of());
    }

    @Test
    void aFreshJvmStartsForEveryFewWorkloads() {
        Workload workload = Workload.parse("{id: a, dtype: int16, shape: [90], op: copy}");
        Set<ProcessHandle> others = ProcessHandle.current().children().collect(Collectors.toSet());
        List<ProcessHandle> jvms = new ArrayList<>();
        try (Racer racer = new ForkedRacer(new Conditions(2, true), 2)) {
            for (int k = 0; k < 3; k++) {
                assertEquals(
                        2, racer.start(workload, List.of(0.0, 0.01)).seconds().size());
                ProcessHandle.current()
                        .children()
                        .filter(child -> !others.contains(child))
                        .forEach(jvms::add);
            }
        }
        assertEquals(List.of(jvms.getFirst(), jvms.getFirst(), jvms.getLast()), jvms);
        assertEquals(2, Set.copyOf(jvms).size());
        assertTrue(jvms.stream().noneMatch(ProcessHandle::isAlive));
    }

    @Test
    void aSeedAlwaysDrawsTheSameWorkloads() throws IOException {
        List<Workload> drawn =
                Draw.of("everyday.py", List.of("7", " 0", "7"), 2).workloads(python());
        assertEquals(100, drawn.size());
        assertEquals(25, drawn.stream().map(Workload::family).distinct().count());
        assertEquals("rotate-0-0", drawn.get(50).id());
        assertEquals(Shape.of(63, 43, 4), drawn.get(50).shape());
        assertEquals(
                5, Workloads.only(drawn, List.of("im2col-planes", "lookup-7-1")).size());
    }

    @Test
    void aSeedAlwaysDrawsTheSameFormulas() throws IOException {
        List<Workload> drawn = Draw.of("computed.py", List.of("0"), 1).workloads(python());
        assertEquals(33, drawn.stream().map(Workload::family).distinct().count());
        assertEquals("normalise-0-0", drawn.getFirst().id());
        assertEquals(Shape.of(631, 685, 4), drawn.getFirst().shape());
        List<Workload> pictures = Workloads.only(drawn, List.of("preprocess"));
        assertEquals(6, pictures.size());
        assertEquals("photo-smooth-0-0", pictures.get(1).id());
        assertEquals(Shape.of(1501, 1968, 3), pictures.get(1).shape());
        assertEquals(new Preprocessing(170, 224, true), pictures.get(1).preprocessing());
    }

    @Test
    void aSeedAlwaysDrawsTheSameQuantisedTensors() throws IOException {
        List<Workload> drawn = Draw.of("computed.py", List.of("0"), 2).workloads(python());
        List<Workload> quantised = Workloads.only(drawn, List.of("dequantize"));
        assertEquals(20, quantised.size());
        assertEquals(
                new Dequantizing(PlainFormat.Q4_0, Shape.of(3963, 1024)),
                quantised.getFirst().dequantizing());
        assertEquals(
                new Dequantizing(PlainFormat.MXFP4, Shape.of(130, 4096)),
                quantised.get(9).dequantizing());
        assertEquals(List.of(quantised.getFirst(), quantised.get(10)), Workloads.only(drawn, List.of("q4-0")));
        assertEquals(
                Shape.of(1364, 992, 4),
                Workloads.only(drawn, List.of("normalise-0-1")).getFirst().shape());
    }

    @Test
    void aSampleOfAComputeComesBackFromAnotherJvm() {
        Workload workload = Workload.parse(
                "{id: a, op: compute, inputs: [{dtype: int8, shape: [5000]}], expression: [log, [input, 0]]}");
        Conditions conditions = new Conditions(1, true);
        try (Racer here = new LocalRacer(conditions);
                Racer there = new ForkedRacer(conditions, 1)) {
            List<Double> sample = here.start(workload, List.of(0.0)).digest().sample();
            assertTrue(sample.contains(Double.NaN));
            assertEquals(sample, there.start(workload, List.of(0.0)).digest().sample());
        }
    }

    /** The Python that {@code weft.python} names must work. Without the property, a missing one skips the test aloud. */
    private static String python() {
        String named = System.getProperty("weft.python");
        if (named != null) {
            return named;
        }
        try {
            new ProcessBuilder("python3", "--version").start().onExit().join();
        } catch (IOException e) {
            System.err.println("SKIPPED: the test of drawn workloads needs python3, or -Dweft.python=PROGRAM");
            Assumptions.abort(e.getMessage());
        }
        return "python3";
    }

    @Test
    void aChildsDeathIsExplained() throws IOException {
        try (Child child = Child.java(ForkedRacer.class, 0, false)) {
            String message =
                    assertThrows(IllegalStateException.class, child::receive).getMessage();
            assertTrue(message.contains("status 1") && message.contains("at least 1, not 0"), message);
        }
    }
}
