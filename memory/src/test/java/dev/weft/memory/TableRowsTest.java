package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.memory.machine.Settings;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Many short rows of a table, and some of its columns. */
class TableRowsTest {
    private static final int ROWS = 70;
    private static final int COUNT = 2500;

    private final SplittableRandom random = new SplittableRandom(3);

    @Test
    void aTakeWritesNoByteBeyondItsTarget() {
        for (int length : new int[] {2, 3, 5, 6, 7, 12, 50}) {
            byte[] table = new byte[ROWS * length];
            random.nextBytes(table);
            int[] indices = random.ints(COUNT, -ROWS, ROWS).toArray();
            byte[] expected = new byte[(COUNT + 1) * length];
            for (int k = 0; k < COUNT; k++) {
                System.arraycopy(table, Math.floorMod(indices[k], ROWS) * length, expected, k * length, length);
            }
            for (Settings tier : TestSettings.tiers()) {
                byte[] found = new byte[expected.length];
                Tensor target = Tensor.wrap(found, COUNT + 1, length).narrow(0, 0, COUNT);
                tier.run(() -> Indexing.take(Tensor.wrap(table, ROWS, length), 0, Tensor.wrap(indices), target));
                assertArrayEquals(expected, found, length + " bytes on " + tier);
            }
        }
    }

    @Test
    void anIndexOutsideTheTableIsRefused() {
        Tensor table = Tensor.wrap(new byte[ROWS * 3], ROWS, 3);
        for (long bad : new long[] {ROWS, -ROWS - 1, 1L << 32}) {
            long[] indices = new long[COUNT];
            indices[COUNT / 2] = bad;
            for (Settings tier : TestSettings.tiers()) {
                assertThrows(
                        IndexOutOfBoundsException.class,
                        () -> tier.run(() -> Indexing.take(Arena.ofAuto(), table, 0, Tensor.wrap(indices))));
            }
        }
    }

    @Test
    void columnsOfATallTable() {
        int width = 60;
        int[] table = random.ints((long) COUNT * width).toArray();
        for (int taken : new int[] {3, 18, 40}) {
            long[] columns = random.longs(taken, 0, width).toArray();
            int[] expected = new int[COUNT * taken];
            Arrays.setAll(expected, k -> table[k / taken * width + (int) columns[k % taken]]);
            Tensor onHeap = Tensor.wrap(table, COUNT, width);
            for (Tensor source : new Tensor[] {onHeap, onHeap.copy(Arena.ofAuto())}) {
                for (Settings tier : TestSettings.tiers()) {
                    int[] found = new int[expected.length];
                    tier.run(() -> source.take(1, columns).copyTo(Tensor.wrap(found, COUNT, taken)));
                    assertArrayEquals(expected, found, taken + " columns on " + tier);
                }
            }
        }
    }
}
