package dev.weft.bench.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.bench.workload.Dequantizing;
import dev.weft.bench.workload.Operands;
import dev.weft.bench.workload.PlainFormat;
import dev.weft.memory.DType;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuantisedTest {
    private static final int ROWS = 9;

    @ParameterizedTest
    @CsvSource({"false, native", "true, array"})
    void allSidesPassTheirChecks(boolean heap, String place, @TempDir Path folder) throws IOException {
        try (Arena arena = Arena.ofShared()) {
            Operands operands = new Operands(arena, heap);
            List<Bout> bouts = Quantised.lookups(operands, ROWS, folder.resolve("table.npy"));
            assertEquals(
                    List.of("take-" + place, "select-" + place, "take-mapped", "select-mapped"),
                    bouts.stream().map(Bout::id).toList());
            bouts.forEach(bout -> bout.check().run());
            BlockDuels.all(operands).forEach(Duel::check);
        }
    }

    @Test
    void theCallsGoThroughAllRowsOutOfOrder() {
        List<Integer> rows = new ArrayList<>();
        Bout bout = lookups().bout("listed", rows::add);
        for (int k = 0; k < ROWS; k++) {
            bout.weft().turn(Duration.ZERO);
        }
        List<Integer> all = IntStream.range(0, ROWS).boxed().toList();
        assertNotEquals(all, rows);
        assertEquals(all, rows.stream().sorted().toList());
    }

    @Test
    void aLookupThatGivesNoRowIsNotTimed() {
        assertThrows(
                IllegalStateException.class, lookups().bout("lazy", _ -> {}).check()::run);
    }

    private static RowLookups lookups() {
        Operands operands = new Operands(Arena.ofAuto(), true);
        Dequantizing work = new Dequantizing(PlainFormat.Q4_K, Shape.of(ROWS, 256));
        return new RowLookups(work, work.blocks(operands), operands.zeros(DType.FLOAT32, work.shape()), operands);
    }
}
