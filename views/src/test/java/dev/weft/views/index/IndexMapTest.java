package dev.weft.views.index;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Checks;
import dev.weft.views.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** Every way to follow a simplified chain agrees with the plain evaluation. */
class IndexMapTest {
    private static final int TRIES = 3000;

    /** What a position reads: an element, or else a fill. */
    private record Read(long element, Number fill) {
        static Read at(long element) {
            return new Read(element, null);
        }

        static Read masked(Number fill) {
            return new Read(AxisMap.MASKED, fill);
        }
    }

    private record Move(Read source, long target) {}

    @Property(tries = TRIES, seed = "1")
    void singleElementsAgree(@ForAll long seed, @ForAll @IntRange(max = 8) int steps) {
        Layout chain = new RandomChains(seed, true).next(steps);
        IndexMap map = IndexMap.of(chain);
        List<Read> plain = plain(chain);
        for (int index = 0; index < plain.size(); index++) {
            long element = map.elementAt(index);
            boolean masked = element == AxisMap.MASKED;
            assertEquals(plain.get(index), masked ? Read.masked(map.fillAt(index)) : Read.at(element), chain::toString);
            assertTrue(masked || (element >= map.base() && element < map.base() + map.span()), chain::toString);
        }
        assertTrue(
                plain.isEmpty()
                        || map.base() + map.span() <= chain.sourceShape().size(),
                chain::toString);
    }

    @Property(tries = TRIES, seed = "2")
    void stridesAndAliasingAgree(@ForAll long seed, @ForAll @IntRange(max = 5) int steps) {
        Layout chain = new RandomChains(seed, true).next(steps);
        IndexMap map = IndexMap.of(chain);
        List<Read> plain = plain(chain);
        long[] strides = map.strides();
        for (int index = 0; strides != null && index < plain.size(); index++) {
            long[] position = Checks.position(chain.shape(), index);
            long element = map.elementAt(0);
            for (int axis = 0; axis < strides.length; axis++) {
                element += position[axis] * strides[axis];
            }
            assertEquals(plain.get(index), Read.at(element), chain::toString);
        }
        List<Read> elements = plain.stream().filter(read -> read.fill == null).toList();
        boolean distinct = elements.stream().distinct().count() == elements.size();
        assertTrue(distinct || map.aliasing() != Aliasing.NONE, chain::toString);
    }

    @Property(tries = TRIES, seed = "3")
    void blocksAgree(
            @ForAll long seed, @ForAll @IntRange(max = 8) int steps, @ForAll @IntRange(min = 1, max = 200) int block) {
        Layout chain = new RandomChains(seed, true).next(steps);
        assertEquals(plain(chain), evaluated(IndexMap.of(chain), block), chain::toString);
    }

    @Property(tries = TRIES, seed = "4")
    void boxesCoverACopyExactly(
            @ForAll long seed, @ForAll @IntRange(max = 6) int steps, @ForAll @IntRange(max = 4) int targetSteps) {
        RandomChains chains = new RandomChains(seed, false);
        Layout source = chains.next(steps);
        Layout target = targetSteps == 0 ? Layout.rowMajor(source.shape()) : chains.shaped(source.shape(), targetSteps);
        assertCoveredExactly(source, target);
    }

    static void assertCoveredExactly(Layout source, Layout target) {
        List<Read> reads = plain(source);
        List<Move> expected = new ArrayList<>();
        for (int index = 0; index < reads.size(); index++) {
            long written = Checks.elementAt(target, index);
            if (written != AxisMap.MASKED) {
                expected.add(new Move(reads.get(index), written));
            }
        }
        IndexMap from = IndexMap.of(source);
        IndexMap to = IndexMap.of(target);
        List<Box> boxes = Box.cover(from, to, Integer.MAX_VALUE);
        assertNotNull(boxes, () -> source + " to " + target);
        List<Move> moves = new ArrayList<>();
        for (Box box : boxes) {
            run(box.merged(), 0, from.base() + box.source(), to.base() + box.target(), moves);
        }
        Comparator<Move> order = Comparator.comparingLong(Move::target)
                .thenComparingLong(move -> move.source.element)
                .thenComparing(move -> String.valueOf(move.source.fill));
        expected.sort(order);
        moves.sort(order);
        assertEquals(expected, moves, () -> source + " to " + target);
    }

    /** For a map whose single elements are known to be right. */
    static void assertRunsAndBoxesAgree(IndexMap map) {
        List<Read> reads = LongStream.range(0, map.shape().size())
                .mapToObj(index -> map.elementAt(index) == AxisMap.MASKED
                        ? Read.masked(map.fillAt(index))
                        : Read.at(map.elementAt(index)))
                .toList();
        assertEquals(reads, evaluated(map, 100));
        List<Box> boxes = Box.cover(map, IndexMap.of(Layout.rowMajor(map.shape())), Integer.MAX_VALUE);
        if (boxes != null) {
            List<Move> moves = new ArrayList<>();
            boxes.forEach(box -> run(box, 0, map.base() + box.source(), box.target(), moves));
            moves.sort(Comparator.comparingLong(Move::target));
            assertEquals(reads, moves.stream().map(Move::source).toList());
        }
    }

    private static List<Read> evaluated(IndexMap map, int block) {
        Evaluator evaluator = new Evaluator(map);
        List<Read> reads = new ArrayList<>();
        long size = map.shape().size();
        for (long first = 0; first < size; first += block) {
            Runs runs = evaluator.evaluate(first, (int) Math.min(block, size - first));
            for (int run = 0; run < runs.size(); run++) {
                for (int k = 0; k < runs.count(run); k++) {
                    long element = map.base() + runs.start(run) + k * runs.stride(run);
                    reads.add(runs.fill(run) == null ? Read.at(element) : Read.masked(runs.fill(run)));
                }
            }
        }
        return reads;
    }

    private static void run(Box box, int depth, long source, long target, List<Move> moves) {
        if (depth == box.loops().size()) {
            moves.add(new Move(box.fill() == null ? Read.at(source) : Read.masked(box.fill()), target));
            return;
        }
        Loop loop = box.loops().get(depth);
        for (long turn = 0; turn < loop.extent(); turn++) {
            run(
                    box,
                    depth + 1,
                    source + loop.source().at(turn),
                    target + loop.target().at(turn),
                    moves);
        }
    }

    private static List<Read> plain(Layout chain) {
        return LongStream.range(0, chain.shape().size())
                .mapToObj(index -> {
                    long element = Checks.elementAt(chain, index);
                    return element == AxisMap.MASKED
                            ? Read.masked(chain.fillAt(Checks.position(chain.shape(), index)))
                            : Read.at(element);
                })
                .toList();
    }
}
