package dev.weft.bench.race;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonParser;
import dev.weft.bench.race.Peers.Form;
import dev.weft.bench.race.Peers.Offer;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RaceTest {
    @Test
    void eachPeerEntersItsFastestRightForm() {
        List<Form> forms = List.of(
                new Form("A", "slow", 7, _ -> 3),
                new Form("A", "fast", 7, _ -> 2),
                new Form("A", "wrong", 8, _ -> 1),
                new Form("B", "wrong", 8, _ -> 1));
        Map<String, String> notes = new HashMap<>();
        assertEquals(List.of(forms.get(1)), Heat.entrants(List.of(new Offer(forms, Map.of("C", "cannot"))), 7, notes));
        assertEquals(Map.of("B", "its result differs from Weft's", "C", "cannot"), notes);
    }

    @Test
    void reportsSummariseAndKeepAnIdAsText(@TempDir Path folder) throws Exception {
        String id = "<b>|&\"%s";
        List<Heat> heats = List.of(
                new Heat(id, 8, 2, 1, Map.of("A", 1.0, "B", 9.0), Map.of(), Map.of()),
                new Heat("two\nlines", 8, 1, 1, Map.of("A", 8.0), Map.of(), Map.of("B", "cannot")));
        new Race("a machine", List.of("A", "B"), heats).save(folder);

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
        try (Peers peer = WeftPeer.start(conditions)) {
            Heat heat = Heat.run(
                    Workload.parse("{id: é, dtype: int16, shape: [90], op: select}"), conditions, List.of(peer));
            assertEquals(Set.of(WeftPeer.NAME), heat.peers().keySet());
        }
    }

    @Test
    void aChildsDeathIsExplained() throws IOException {
        try (Child child = Child.java(WeftPeer.class, 0, false)) {
            String message =
                    assertThrows(IllegalStateException.class, child::receive).getMessage();
            assertTrue(message.contains("status 1") && message.contains("at least 1, not 0"), message);
        }
    }
}
