package dev.weft.bench.suite;

import dev.weft.bench.workload.Operands;
import dev.weft.views.LayoutCheck;
import java.lang.foreign.Arena;
import java.util.List;
import org.junit.jupiter.api.Test;

class CustomLayoutsTest {
    private static final int SIDE = 128;

    @Test
    void theLoopsByHandDoWhatWeftDoes() {
        for (boolean heap : List.of(false, true)) {
            Operands operands = new Operands(Arena.ofAuto(), heap);
            CustomLayouts.duels(operands, SampleLayouts.plain(SIDE), false).forEach(Duel::check);
            CustomLayouts.duels(operands, SampleLayouts.withRuns(SIDE), true).forEach(Duel::check);
            AccessorDuels.stencils(operands, SIDE).forEach(Duel::check);
        }
    }

    @Test
    void theLayoutsDeclareTheTruth() {
        SampleLayouts.plain(SIDE).forEach(LayoutCheck::verify);
        SampleLayouts.withRuns(SIDE).forEach(LayoutCheck::verify);
    }
}
