package dev.weft.views.index;

import static dev.weft.views.Checks.dense;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import dev.weft.views.Layout;
import dev.weft.views.PadMode;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A pad that wraps or reflects many times is a few boxes, which agree with the plain evaluation. */
class PeriodicPadTest {
    private static final List<PadMode> MODES = List.of(PadMode.WRAP, PadMode.REFLECT, PadMode.SYMMETRIC);

    @Test
    void wholePeriodsAreALoopThatStaysInPlace() {
        List<Box> boxes = cover(dense(7).pad(0, 3, 699_995, PadMode.WRAP), 3);
        assertEquals(
                List.of("[3 x (1 -> 1)]", "[100000 x (0 -> 7), 7 x (1 -> 1)]", "[2 x (1 -> 1)]"),
                boxes.stream().map(box -> box.loops().toString()).toList());
    }

    @ParameterizedTest
    @EnumSource(names = {"WRAP", "REFLECT", "SYMMETRIC"})
    void theBoxesAreFewAtAnyWidth(PadMode mode) {
        for (long width : new long[] {30, 101, 1002, 1_000_003, 100_000_004}) {
            for (long extent : new long[] {2, 3, 7, 40}) {
                Layout line = dense(extent).pad(0, width, width + 1, mode);
                expectAtMost(7, line);
                expectAtMost(7, line.flip(0));
                expectAtMost(14, line.roll(0, width / 3));
                expectAtMost(14, line.slice("5::3"));
                expectAtMost(9, line.pad(0, 2, 2, 0));
                expectAtMost(49, line.pad(0, 9 * width, 9 * width, mode));
                expectAtMost(40, line.windows(0, 3, 1, 1));
                expectAtMost(49, dense(extent, 5).pad(new long[][] {{width, 1}, {width, width}}, mode));
                for (int axis = 0; axis < 3; axis++) {
                    Layout block = dense(extent, extent, extent).transpose().pad(axis, width, 2, mode);
                    expectAtMost(7, block);
                    expectAtMost(7, block.permute(1, 2, 0));
                    expectAtMost(40, block.reshape(-1).slice("11:"));
                }
                expectAtMost(7, dense(9).take(0, 4, 0, 8, 1, 1).pad(0, width, width, mode));
            }
        }
    }

    @Property(tries = 1000, seed = "1")
    void theBoxesAreExactUnderAndOverOtherSteps(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        RandomChains chains = new RandomChains(seed, false);
        Layout chain =
                chains.extended(dense(random.longs(random.nextInt(1, 3), 1, 6).toArray()), random.nextInt(3));
        for (int pads = random.nextInt(1, 3); pads > 0; pads--) {
            long size = chain.shape().size();
            if (size > 0 && chain.shape().rank() > 0) {
                int axis = random.nextInt(chain.shape().rank());
                long widest = 2 + 250 * chain.shape().extent(axis) / size;
                PadMode mode = MODES.get(random.nextInt(MODES.size()));
                chain = chain.pad(axis, random.nextLong(widest), random.nextLong(widest), mode);
            }
            chain = chains.extended(chain, random.nextInt(3));
        }
        IndexMapTest.assertCoveredExactly(chain, chains.shaped(chain.shape(), random.nextInt(3)));
        IndexMapTest.assertCoveredExactly(chain, Layout.rowMajor(chain.shape()));
    }

    private static void expectAtMost(int boxes, Layout view) {
        assertNotNull(cover(view, boxes), () -> view + " takes more than " + boxes + " boxes");
    }

    private static List<Box> cover(Layout view, int most) {
        return Box.cover(IndexMap.of(view), IndexMap.of(Layout.rowMajor(view.shape())), most);
    }
}
