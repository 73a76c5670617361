package dev.weft.bench.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.bench.workload.Operands;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComputingTest {
    @Test
    void theLoopsByHandDoWhatWeftDoes() {
        for (boolean heap : List.of(false, true)) {
            Operands operands = new Operands(Arena.ofAuto(), heap);
            MapDuels.all(operands, true).forEach(Duel::check);
            AccessorDuels.late(operands).forEach(Duel::check);
            FormulaDuels.all(operands).forEach(Duel::check);
        }
        FormulaDuels.lambdas(Arena.ofAuto()).forEach(Duel::check);
    }

    @Test
    void aDuelWhoseSidesDifferIsNotTimed() {
        Tensor output = Tensor.wrap(new int[2]);
        Duel duel = new Duel("lazy", output, () -> output.setLong(5, 0), () -> output.fill(5));
        assertEquals(
                "lazy: wrong result",
                assertThrows(IllegalStateException.class, duel::check).getMessage());
        Tensor floats = Tensor.wrap(new float[2]);
        Duel off = new Duel("off", floats, () -> floats.fill(101), floats, () -> floats.fill(100), 0.001);
        assertThrows(IllegalStateException.class, off::check);
    }

    @Test
    void aSumIsCheckedOnItsOwnAxis() {
        SumRace.Case sum = new SumRace.Case(DType.FLOAT32, Shape.of(2, 3), true, 1);
        Tensor sums = sum.checkedSums(Tensor.wrap(new float[] {1, 2, 3, 4, 5, 6}, 2, 3), Arena.ofAuto());
        assertEquals(9, sums.getFloat(2));
        assertEquals("sum-float32-2x3-transposed-axis1", sum.id());
    }
}
