package dev.weft.memory.plan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.copy.BlockRecipe;
import dev.weft.memory.kernel.copy.CastRecipe;
import dev.weft.memory.kernel.copy.FillRecipe;
import dev.weft.memory.kernel.copy.FusedRecipe;
import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.RunRecipe;
import dev.weft.memory.kernel.copy.ShortRunRecipe;
import dev.weft.memory.kernel.copy.ShuffleRecipe;
import dev.weft.memory.kernel.copy.Sides;
import dev.weft.memory.kernel.copy.TransposeRecipe;
import dev.weft.memory.kernel.stubs.Simd;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.Box;
import dev.weft.views.index.IndexMap;
import dev.weft.views.index.Loop;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each pass of the planner alone. Covering has its own tests in {@code views}. */
class PassesTest {
    private static final Format FLOATS = Format.nativeOrder(DType.FLOAT32);
    private static final Format BYTES = Format.nativeOrder(DType.UINT8);
    private static final Sides NATIVE = Sides.of(MemorySegment.NULL, MemorySegment.NULL);
    private static final Settings SETTINGS = new Settings(256, Map.of()).withoutStubs();

    /** The copy of a view into a dense target. */
    private static Move move(Layout view, Format from, Format to) {
        List<Box> boxes = Box.cover(IndexMap.of(view), IndexMap.of(Layout.rowMajor(view.shape())), 1);
        return Move.of(boxes.getFirst(), from, to, NATIVE);
    }

    private static Layout dense(long... extents) {
        return Layout.rowMajor(Shape.of(extents));
    }

    private static Move transpose(long rows, long columns) {
        return move(dense(rows, columns).transpose(), FLOATS, FLOATS);
    }

    @Test
    void normalisingOrdersByTheTargetMergesAndRunsForward() {
        Box box = new Box(0, 9, List.of(Loop.of(10, 12, -1), Loop.of(3, 4, 40), Loop.of(4, 1, 10)), null);
        Move move = Move.of(box, FLOATS, FLOATS, NATIVE);
        assertEquals("[12 x (4 -> 40), 10 x (-48 -> 4)]", move.loops().toString());
        assertEquals(List.of(432L, 0L), List.of(move.box().source(), move.box().target()));
    }

    @Test
    void normalisingFusesAShortRunUnlessItIsCast() {
        Layout pixels = dense(10, 4).flip(0);
        assertEquals(4, move(pixels, BYTES, BYTES).width());
        assertEquals(1, move(pixels, BYTES, FLOATS).width());
    }

    @Test
    void tilingCoversEachElementOnceWithEqualTiles() {
        Move move = transpose(301, 259);
        BitSet written = new BitSet();
        List<EqualTiles> parts = EqualTiles.cut(move.box(), 64, 4096);
        for (EqualTiles part : parts) {
            Task mark = new Task.KernelCall(
                    (_, _, _, to, grid) -> {
                        for (long row = 0; row < grid.rows().extent(); row++) {
                            int first = (int) (to + grid.rows().target().at(row)) / Float.BYTES;
                            int end = first + (int) grid.columns().extent();
                            assertTrue(written.get(first, end).isEmpty());
                            written.set(first, end);
                        }
                    },
                    new Grid(part.tile().loops().getFirst(), part.tile().loops().getLast()),
                    0,
                    0,
                    "");
            for (int share = 0; share < 3; share++) {
                new Piece(part, part.numbered(true), mark, null, null)
                        .run(MemorySegment.NULL, 0, MemorySegment.NULL, 0, share, 3);
            }
        }
        assertEquals(301 * 259, written.cardinality());
        assertEquals(
                "[64 x (4 -> 1204), 64 x (1036 -> 4)]",
                parts.getFirst().tile().loops().toString());
        // The three columns that are left over join the last tile.
        assertEquals(67, parts.getLast().tile().loops().getFirst().extent());
    }

    @Test
    void theCachesDecideWhatIsStaged() {
        assertEquals(CacheFit.NEAR, CacheFit.of(SETTINGS, transpose(500, 500), 2_000_000));
        assertEquals(CacheFit.FAR_TRANSPOSE, CacheFit.of(SETTINGS, transpose(512, 512), 2 << 20));
        assertEquals(CacheFit.FAR_TRANSPOSE, CacheFit.of(SETTINGS, transpose(5000, 5000), 200_000_000));
        assertEquals(CacheFit.FAR, CacheFit.of(SETTINGS, transpose(8_000_000, 3), 200_000_000));
        Move morton = move(Layout.morton(Shape.of(4096, 4096)), FLOATS, FLOATS);
        assertEquals(CacheFit.FAR_SCRAMBLE, CacheFit.of(SETTINGS, morton, 1 << 27));
    }

    @Test
    void stagingInTargetOrderLeavesRunsThatLieAnOddNumberOfLinesApart() {
        Move tile =
                transpose(1024, 1024).with(new Box(0, 0, List.of(Loop.of(32, 4, 4096), Loop.of(64, 4096, 4)), null));
        Staging staging = Staging.inTargetOrder(tile, tile.to());
        assertEquals(
                "[32 x (320 -> 4096), 64 x (4 -> 4)]", staging.scatter().loops().toString());
        assertNull(Staging.inTargetOrder(transpose(1024, 1024), FLOATS));
    }

    @Test
    void stagingInSourceOrderCopiesSmallGapsAndStepsOverLargeOnes() {
        Staging staging = Staging.inSourceOrder(move(dense(8, 1000).slice(":, 20:0:-2"), FLOATS, FLOATS));
        assertEquals(
                "[8 x (4000 -> 76), 76 x (1 -> 1)]", staging.gather().loops().toString());
        assertEquals(
                "[8 x (76 -> 40), 10 x (-8 -> 4)]", staging.scatter().loops().toString());
        assertEquals(72, staging.lead());
    }

    @Test
    void aNarrowingCastCanComeBeforeTheRearranging() {
        Staging staging = Staging.castFirst(move(dense(3, 100).transpose(), FLOATS, BYTES));
        assertEquals("[300 x (4 -> 1)]", staging.gather().loops().toString());
        assertEquals(
                "[100 x (1 -> 3), 3 x (100 -> 1)]", staging.scatter().loops().toString());
    }

    @Test
    void aGatherTakesChannelsAsLinesAndWholeVectorsAsSteps() {
        GatherMatcher.Gather gather =
                new GatherMatcher(Simd.AVX2).match(move(dense(4000, 3).transpose(), BYTES, FLOATS));
        assertEquals("3 x (1 -> 16000)", gather.block().lines().toString());
        assertEquals(0, gather.nest().getLast().turnsPerStep() % 8);
        assertNull(new GatherMatcher(Simd.AVX2).match(move(dense(4000, 3).slice(":7, 0"), BYTES, BYTES)));
    }

    @Test
    void matchingFindsEachRecipe() {
        Map<Class<?>, Move> moves = Map.of(
                TransposeRecipe.class, transpose(64, 64),
                ShuffleRecipe.class, transpose(64, 3),
                RunRecipe.class, move(dense(9, 100).slice(":, :80"), FLOATS, FLOATS),
                ShortRunRecipe.class, move(dense(9, 100).slice(":, :10"), FLOATS, FLOATS),
                FillRecipe.class, move(dense(9, 1).broadcast(9, 100), FLOATS, FLOATS),
                CastRecipe.class, move(dense(100), BYTES, FLOATS),
                FusedRecipe.class, move(dense(100, 3).transpose(), BYTES, FLOATS),
                BlockRecipe.class, move(Layout.morton(Shape.of(64, 64)), FLOATS, FLOATS));
        moves.forEach((recipe, move) -> assertEquals(
                recipe, new RecipeMatcher(SETTINGS, move).find().recipe().getClass()));
        assertNull(new RecipeMatcher(SETTINGS.withVectorBits(0), transpose(64, 64)).find());
    }

    @Test
    void choosingGivesAVectorKernelAStandInAndAScalarOneAReason() {
        KernelChooser chooser = new KernelChooser(SETTINGS);
        assertInstanceOf(Task.Tiered.class, chooser.decide(transpose(64, 64), null, null));
        Task scalar = chooser.decide(move(dense(64, 100).slice(":, 0"), FLOATS, FLOATS), null, null);
        assertTrue(assertInstanceOf(Task.KernelCall.class, scalar).remark().contains("too far apart"));
    }
}
