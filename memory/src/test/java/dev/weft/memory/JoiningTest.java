package dev.weft.memory;

import static dev.weft.memory.Oracles.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class JoiningTest {
    private final Arena arena = Arena.ofAuto();

    @Test
    void theSectionsOfARandomViewJoinToItsCopy() {
        for (int seed = 0; seed < 90; seed++) {
            Samples samples = new Samples(seed, arena);
            DType dtype = samples.any(List.of(DType.values()));
            Tensor whole = Oracles.random(samples, dtype, samples.source(seed % 15 == 0 ? 100_000 : 2000));
            int axis = samples.random().nextInt(whole.shape().rank());
            long[] cuts = samples.random()
                    .longs(seed % 4, 0, whole.shape().extent(axis) + 1)
                    .sorted()
                    .toArray();
            Tensor target = Oracles.random(samples, dtype, samples.target(whole.shape()));
            Tensor expected = Oracles.twin(target);
            whole.copyTo(expected);
            Joining.concatenate(whole.splitAt(axis, cuts), axis, target, Threads.upTo(1 + seed % 3));
            Oracles.assertSameMemory(expected, target, whole.layout());
        }
    }

    @Test
    void planesStackOnEveryAxis() {
        Samples samples = new Samples(1, arena);
        Tensor planes = samples.dense(DType.INT32, 3, 5, 100, 100);
        List<Tensor> parts = List.of(planes.slice("0"), planes.slice("1"), planes.slice("2"));
        assertArrayEquals(planes.toIntArray(), Joining.stack(arena, parts, 0).toIntArray());
        assertArrayEquals(
                planes.permute(1, 2, 0, 3).toIntArray(),
                Joining.stack(arena, parts, 2).toIntArray());
        Tensor pixels = Tensor.allocate(arena, DType.INT32, 5, 100, 100, 3);
        Joining.stack(parts, -1, pixels, Threads.upTo(2));
        assertArrayEquals(planes.permute(1, 2, 3, 0).toIntArray(), pixels.toIntArray());
    }

    @Test
    void scalarsStackAndEmptyPartsJoin() {
        Tensor pair = Tensor.wrap(new int[] {4, 5});
        assertArrayEquals(
                new int[] {5, 4},
                Joining.stack(arena, List.of(pair.slice("1"), pair.slice("0")), 0)
                        .toIntArray());
        Tensor empty = Tensor.allocate(arena, DType.INT32, 0, 2);
        assertEquals(
                Shape.of(0, 4),
                Joining.concatenate(arena, List.of(empty, empty), -1).shape());
    }

    @Test
    void partsThatOverlapTheTargetAreReadFirst() {
        int[] values = {0, 1, 2, 3, 4, 5};
        Tensor line = Tensor.wrap(values);
        Joining.concatenate(List.of(line.slice("4:"), line.slice("2:4"), line.slice(":2")), 0, line);
        assertArrayEquals(new int[] {4, 5, 2, 3, 0, 1}, values);
    }

    @Test
    void theLastPositionInRowMajorOrderWins() {
        int[] line = new int[3];
        Layout folded = Layout.strided(Shape.of(2, 2), new long[] {1, 1}, 0);
        List<Tensor> columns = List.of(Tensor.wrap(new int[] {1, 3}), Tensor.wrap(new int[] {2, 4}));
        Joining.stack(columns, 1, Tensor.wrap(MemorySegment.ofArray(line), DType.INT32, folded));
        assertArrayEquals(new int[] {1, 3, 4}, line);
    }

    @Test
    void nothingIsWrittenIfALaterPartCannotBeRead() {
        Tensor gone;
        try (Arena closed = Arena.ofConfined()) {
            gone = Tensor.allocate(closed, DType.INT32, 1);
        }
        int[] target = {7, 7};
        assertThrows(
                IllegalStateException.class,
                () -> Joining.concatenate(List.of(Tensor.wrap(new int[1]), gone), 0, Tensor.wrap(target)));
        assertArrayEquals(new int[] {7, 7}, target);
    }

    @Test
    void aResultPastTheLimitsOfAShapeIsRefusedByName() {
        Tensor huge = Tensor.wrap(new int[1]).broadcast(1L << 61, 2);
        String parts = "int32[2305843009213693952, 2], int32[2305843009213693952, 2] along axis 1: the size of shape ";
        assertRefused(
                "concatenate " + parts + "[2305843009213693952, 4] is past the limit of 2^63 - 1",
                () -> Joining.concatenate(arena, List.of(huge, huge), 1));
        assertRefused(
                "stack " + parts + "[2305843009213693952, 2, 2] is past the limit of 2^63 - 1",
                () -> Joining.stack(arena, List.of(huge, huge), 1));
        Tensor deep = Tensor.allocate(arena, DType.INT32, new long[64]);
        assertRefused(
                "stack " + deep.describe() + " along axis 0: rank 65 is past the limit of 64",
                () -> Joining.stack(arena, List.of(deep), 0));
    }

    @Test
    void misfitsAreRefused() {
        Tensor a = Tensor.wrap(new int[6], 2, 3);
        assertRefused("stack along axis 0: there are no parts", () -> Joining.stack(arena, List.of(), 0));
        assertRefused(
                "stack int32[2, 3] along axis 3: axis 3 is outside the result's rank 3",
                () -> Joining.stack(arena, List.of(a), 3));
        assertRefused(
                "concatenate int32[2, 3], int32[3, 2] along axis 0: part 1, int32[3, 2], differs from the first in the extent of axis 1",
                () -> Joining.concatenate(arena, List.of(a, a.transpose()), 0));
        assertRefused(
                "concatenate int32[2, 3] along axis 1: the result is int32[2, 3], and the target is int32[3, 2]",
                () -> Joining.concatenate(List.of(a), 1, a.transpose()));
        List<Tensor> many = new ArrayList<>(Collections.nCopies(5, a.slice("0")));
        many.add(a.slice("0").reinterpret(DType.FLOAT32));
        assertRefused(
                "stack int32[3], int32[3], int32[3], int32[3] and 2 more along axis 0: part 5, float32[3], differs from the first in element type; cast it first",
                () -> Joining.stack(arena, many, 0));
    }
}
