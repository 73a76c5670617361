package dev.weft.bench.suite;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.weft.bench.workload.Operands;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChangingShapesTest {
    @Test
    void bothRivalsAgreeAndTheNextCallDiffers() {
        for (boolean heap : new boolean[] {false, true}) {
            try (Arena arena = Arena.ofConfined()) {
                List<Duel> duels = ChangingShapes.duels(new Operands(arena, heap));
                assertEquals(6, duels.size());
                for (Duel duel : duels) {
                    duel.check();
                    byte[] first = duel.output().segment().toArray(JAVA_BYTE);
                    duel.weft().run();
                    assertFalse(Arrays.equals(first, duel.output().segment().toArray(JAVA_BYTE)), duel.id());
                }
            }
        }
    }
}
