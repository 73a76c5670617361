package dev.weft.bench.tune;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.bench.timing.Knobs;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TileCandidatesTest {
    private static List<Integer> worthTrying(TileCandidates candidates, int standard, Integer... values) {
        return Settings.current().withVectorBits(256).call(() -> candidates.worthTrying(standard, List.of(values)));
    }

    @Test
    void aRunMustBeWholeVectors() throws IOException {
        TileCandidates runs = new TileCandidates(
                Knob.TILE_RUN_BYTES,
                Map.of(Knob.TRANSPOSE_TILE_KIB, 16),
                candidates(Knob.TILE_RUN_BYTES).probes());
        assertEquals(List.of(32, 128), worthTrying(runs, 1024, 8, 16, 32, 128));
        assertEquals(
                List.of(128),
                Settings.current().withVectorBits(512).call(() -> runs.worthTrying(1024, List.of(8, 16, 32, 128))));
    }

    @Test
    void aRunMustDivideAPageWhereTheRowsAreWholePages() throws IOException {
        TileCandidates both = candidates(Knob.TILE_RUN_BYTES);
        assertEquals(List.of(512), worthTrying(both, 1024, 512, 768));
        TileCandidates uneven =
                new TileCandidates(both.knob(), Map.of(), both.probes().subList(0, 1));
        assertEquals(List.of(512, 768), worthTrying(uneven, 1024, 512, 768));
    }

    @Test
    void aTileMustFitTheScratch() throws IOException {
        TileCandidates sizes = candidates(Knob.TRANSPOSE_TILE_KIB);
        assertEquals(List.of(64, 768), worthTrying(sizes, 256, 64, 768, 1024));
        assertEquals(List.of(), worthTrying(sizes, 256, 2048));
    }

    @Test
    void theTunerSkipsAValueThatCutsTheStandardTiles() throws IOException {
        List<Integer> tried = new ArrayList<>();
        Trials ties = (_, rivals) -> {
            rivals.forEach(rival -> tried.add(rival.getOrDefault(Knob.TILE_RUN_BYTES, 1024)));
            return rivals.stream().map(_ -> new double[] {1, 1, 1}).toArray(double[][]::new);
        };
        // A tile of 64 KiB is at most 128 floats long, so runs of 512 and of 1,024 bytes are the same.
        new Tuner(Probe.builtIn(), ties, new PrintWriter(Writer.nullWriter()))
                .tune(List.of(Knob.TILE_RUN_BYTES), Map.of(Knob.TRANSPOSE_TILE_KIB, 64));
        assertEquals(List.of(1024, 256), tried.stream().distinct().toList());
    }

    @Test
    void eachCandidateIsLegal() throws IOException {
        for (Knob knob : TileCandidates.KNOBS) {
            int standard = Knobs.settings(Map.of()).get(knob);
            assertEquals(
                    knob.candidates().stream()
                            .filter(value -> value != standard)
                            .toList(),
                    worthTrying(candidates(knob), standard, knob.candidates().toArray(Integer[]::new)));
        }
    }

    private static TileCandidates candidates(Knob knob) throws IOException {
        return new TileCandidates(
                knob,
                Map.of(),
                Probe.builtIn().stream()
                        .filter(probe -> probe.knobs().contains(knob))
                        .toList());
    }
}
