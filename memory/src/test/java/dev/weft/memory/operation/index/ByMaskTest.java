package dev.weft.memory.operation.index;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Indexing;
import dev.weft.memory.Tensor;
import dev.weft.memory.TestSettings;
import dev.weft.memory.kernel.index.Action;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

@PropertyDefaults(shrinking = ShrinkingMode.OFF)
class ByMaskTest {
    @Property(tries = 300, seed = "1")
    void selectAgreesWithThePlainEvaluation(@ForAll long seed) {
        Trial trial = new Trial(seed);
        long[] extents = trial.extents(trial.random.nextInt(4), trial.budget);
        Tensor source = trial.view(trial.dtype(), extents, true);
        Tensor target = trial.view(source.dtype(), new long[] {source.shape().size()}, false);
        Tensor mask = mask(trial, extents);
        List<long[]> set = setPositions(mask);
        Tensor expected = Trial.twin(target);
        for (int k = 0; k < set.size(); k++) {
            Plain.write(Action.TAKE, source, set.get(k), expected, new long[] {k});
        }
        assertEquals(
                set.size(),
                trial.settings
                        .call(() -> Indexing.countNonzero(mask, trial.threads))
                        .intValue());
        assertEquals(
                set.size(),
                trial.settings
                        .call(() -> Indexing.maskedSelect(source, mask, target, trial.threads))
                        .intValue());
        trial.assertSameMemory(expected, target);
    }

    @Property(tries = 300, seed = "2")
    void assignAgreesWithThePlainEvaluation(@ForAll long seed) {
        Trial trial = new Trial(seed);
        long[] extents = trial.extents(trial.random.nextInt(4), trial.budget);
        Tensor target = trial.view(trial.dtype(), extents, false);
        Tensor mask = mask(trial, extents);
        List<long[]> set = setPositions(mask);
        long size = trial.chance(0.2) ? 1 : set.size() + trial.oneOf(0, 0, 20);
        Tensor values = trial.view(target.dtype(), new long[] {size}, true);
        Tensor expected = Trial.twin(target);
        for (int k = 0; k < set.size(); k++) {
            Plain.write(Action.PUT, values, new long[] {k % size}, expected, set.get(k));
        }
        assertEquals(
                set.size(),
                trial.settings
                        .call(() -> Indexing.maskedAssign(target, mask, values, trial.threads))
                        .intValue());
        trial.assertSameMemory(expected, target);
    }

    /** The mask counts through the bytes, a bit to an element, so it holds every pattern of eight flags. */
    @Example
    void selectTakesEveryPatternOfFlagsAtEveryWidth() {
        int size = 256 * Byte.SIZE + 3;
        byte[] flags = new byte[size];
        for (int k = 0; k < size; k++) {
            flags[k] = (byte) ((((k / Byte.SIZE) >> (k % Byte.SIZE)) & 1) << (k / 3 % Byte.SIZE));
        }
        Tensor mask = Tensor.wrap(flags).reinterpret(DType.UINT8);
        long[] set = LongStream.range(0, size).filter(k -> flags[(int) k] != 0).toArray();
        for (DType dtype : List.of(DType.INT8, DType.INT16, DType.INT32, DType.INT64)) {
            Tensor source =
                    Tensor.wrap(new SplittableRandom(1).longs(size).toArray()).cast(Arena.ofAuto(), dtype);
            for (int bits : TestSettings.WIDTHS) {
                Tensor target = Tensor.allocate(Arena.ofAuto(), dtype, set.length);
                TestSettings.at(bits).run(() -> Indexing.maskedSelect(source, mask, target));
                assertTrue(source.take(0, set).contentEquals(target), dtype + " at " + bits + " bits");
            }
        }
    }

    private static Tensor mask(Trial trial, long[] extents) {
        Tensor mask = trial.view(DType.UINT8, extents, true);
        double density = trial.oneOf(0, 2, 50, 50, 50, 98, 100) / 100.0;
        Plain.forEach(mask.shape(), at -> mask.setLong(trial.chance(density) ? trial.oneOf(1, 2, 128, 255) : 0, at));
        return mask;
    }

    private static List<long[]> setPositions(Tensor mask) {
        List<long[]> set = new ArrayList<>();
        Plain.forEach(mask.shape(), at -> {
            if (mask.getLong(at) != 0) {
                set.add(at.clone());
            }
        });
        return set;
    }
}
