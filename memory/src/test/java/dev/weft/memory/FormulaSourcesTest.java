package dev.weft.memory;

import static dev.weft.memory.FormulaTest.assertRefused;
import static dev.weft.memory.PlainFormula.TYPES;
import static dev.weft.memory.PlainFormula.assertSameValues;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.memory.file.BlockWriter;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Wherever a tensor is only read, a formula does what a tensor of its values does. */
class FormulaSourcesTest {
    private static final List<DType> INTEGERS =
            TYPES.subList(TYPES.indexOf(DType.INT8), TYPES.indexOf(DType.UINT64) + 1);

    private final Arena arena = Arena.ofAuto();
    private final Threads threads = Threads.upTo(3);

    private void forFormulas(int count, BiConsumer<Samples, PlainFormula> check) {
        assertAll(IntStream.range(0, count * Integer.getInteger("weft.rounds", 1))
                .mapToObj(seed -> () -> {
                    Samples samples = new Samples(seed, arena);
                    PlainFormula plain = new FormulaSamples(samples).formula(seed % 8 == 0 ? 6000 : 500);
                    try {
                        TestSettings.finelyCut(TestSettings.tiers().getLast()).run(() -> check.accept(samples, plain));
                    } catch (RuntimeException | AssertionError e) {
                        throw new AssertionError(
                                "seed " + seed + ", " + plain.formula().describe() + ": " + e, e);
                    }
                }));
    }

    private static void assertAlike(PlainFormula plain, Function<Source, Tensor> operation) {
        assertSameValues(operation.apply(plain.values()), operation.apply(plain.formula()), () -> "of the formula");
    }

    @Test
    void takesWithAnyIndicesIntoAnyType() {
        forFormulas(80, (samples, plain) -> {
            int axis = samples.random().nextInt(plain.shape().rank());
            checkTake(samples, plain, axis);
            long[] extents = plain.shape().toArray();
            extents[axis] = 3;
            long[] picks = samples.random()
                    .longs(Shape.of(extents).size(), 0, plain.shape().extent(axis))
                    .toArray();
            Formula indices = Formula.of(Tensor.wrap(picks, extents)).cast(DType.UINT16);
            assertAlike(plain, source -> Indexing.takeAlongAxis(arena, source, axis, indices, threads));
        });
    }

    @Test
    void takesOfLongSlices() {
        for (int seed = 0; seed < 24; seed++) {
            Samples samples = new Samples(seed, arena);
            FormulaSamples formulas = new FormulaSamples(samples);
            PlainFormula codes = PlainFormula.of(formulas.tensor(DType.INT8, Layout.rowMajor(Shape.of(2, 4, 300))));
            PlainFormula scales = PlainFormula.of(formulas.tensor(DType.FLOAT16, Layout.rowMajor(Shape.of(4, 1))));
            checkTake(samples, codes.binary("multiply", scales), seed % 2);
        }
    }

    private void checkTake(Samples samples, PlainFormula plain, int axis) {
        DType type = samples.any(INTEGERS);
        long extent = Math.min(plain.shape().extent(axis), 127);
        long[] picks = samples.random()
                .longs(6, type.toString().startsWith("u") ? 0 : -extent, extent)
                .toArray();
        Tensor indices =
                Tensor.wrap(picks).cast(arena, type).reshape(samples.any(List.of(Shape.of(6), Shape.of(2, 3))));
        Shape shape = Indexing.take(arena, plain.values(), axis, indices).shape();
        DType dtype = samples.any(TYPES);
        Tensor expected = plain.cast(dtype).values().take(axis, picks).reshape(shape);
        for (Source source : List.of(plain.values(), plain.formula())) {
            Tensor target = new FormulaSamples(samples).tensor(dtype, samples.spaced(shape));
            Indexing.take(source, axis, indices, target, threads);
            assertSameValues(expected, target, indices::toString);
        }
    }

    @Test
    void aBadIndexOfAnyTypeIsRefused() {
        for (long columns : new long[] {2, 300}) {
            Tensor table = Tensor.allocate(arena, DType.FLOAT32, 3, columns);
            Tensor target = Tensor.allocate(arena, DType.FLOAT64, 1, columns);
            for (Source source :
                    List.of(table, Formula.of(table).add(1), Formula.of(1).broadcast(3, columns))) {
                for (DType type : INTEGERS) {
                    // With no sign, -1 is the greatest number.
                    for (long bad : new long[] {3, type.toString().startsWith("u") ? -1 : -4}) {
                        Tensor indices = Tensor.wrap(new long[] {bad}).cast(arena, type);
                        String call = source + " at " + indices;
                        assertThrows(
                                IndexOutOfBoundsException.class, () -> Indexing.take(source, 0, indices, target), call);
                        assertThrows(
                                IndexOutOfBoundsException.class, () -> Indexing.take(arena, source, 0, indices), call);
                        assertThrows(
                                IndexOutOfBoundsException.class,
                                () -> Indexing.put(table, 0, indices, Formula.of(1f)),
                                call);
                    }
                }
                assertRefused(() -> Indexing.take(source, 0, Tensor.wrap(new float[1]), target), "float32[1]");
            }
        }
    }

    @Test
    void aTakeMayOverwriteALeaf() {
        for (int columns : new int[] {2, 300}) {
            Tensor table =
                    Tensor.wrap(new int[] {1, 2, 3}, 3, 1).broadcast(3, columns).copy(arena);
            Indexing.take(Formula.of(table).multiply(10), 0, Tensor.wrap(new byte[] {2, 0, 1}), table);
            assertArrayEquals(new int[] {30, 10, 20}, table.slice(":, -1").toIntArray());
        }
    }

    @Test
    void masksOfLeadingAxes() {
        forFormulas(60, (samples, plain) -> {
            long[] extents = plain.shape().toArray();
            int leading = samples.random().nextInt(extents.length) + 1;
            Tensor noise = new FormulaSamples(samples).target(DType.INT16, Shape.of(Arrays.copyOf(extents, leading)));
            Formula mask = Formula.of(noise).greater(2);
            short[] flat = noise.toShortArray();
            long[] set = IntStream.range(0, flat.length)
                    .filter(k -> flat[k] > 2)
                    .asLongStream()
                    .toArray();
            long[] rows = Arrays.copyOfRange(extents, leading - 1, extents.length);
            rows[0] = flat.length;
            Tensor expected = plain.values().reshape(rows).take(0, set);
            assertEquals(set.length, Indexing.countNonzero(mask, threads));
            assertSameValues(expected, Indexing.maskedSelect(arena, plain.formula(), mask, threads), () -> "computed");
            assertSameValues(expected, Indexing.maskedSelect(arena, plain.values(), mask.copy(arena)), () -> "stored");
        });
    }

    @Test
    void aMaskMayBeComputedFromItsTarget() {
        Tensor x = Tensor.wrap(new int[] {5, -1, 7, -2});
        assertEquals(
                2,
                Indexing.maskedAssign(
                        x, Formula.of(x).flip().less(0), Formula.of(x).multiply(10)));
        assertArrayEquals(new int[] {50, -1, -10, -2}, x.toIntArray());
        Indexing.add(x, 0, Formula.of(x).bitwiseAnd(1), Formula.of(x).negative());
        assertArrayEquals(new int[] {12, 0, -10, -2}, x.toIntArray());
    }

    @Test
    void joinsMapsTraversalsAndBatches() {
        forFormulas(40, (samples, plain) -> {
            int axis = samples.random().nextInt(plain.shape().rank());
            Tensor values = plain.values();
            assertAlike(plain, source -> Joining.concatenate(arena, List.of(source, values, source), axis, threads));
            assertAlike(plain, source -> Joining.stack(arena, List.of(values, source), axis + 1, threads));
            assertAlike(plain, source -> {
                Tensor target = Tensor.allocate(arena, DType.FLOAT64, source.shape());
                Elementwise.zipDouble(source, source, target, Double::sum, threads);
                return target;
            });
            assertAlike(plain, source -> {
                Tensor target = Tensor.allocate(arena, DType.INT32, source.shape());
                Traversal.of()
                        .read(source, DType.INT32)
                        .write(target)
                        .forEach(run -> MemorySegment.copy(
                                run.segment(0),
                                run.byteOffset(0),
                                run.segment(1),
                                run.byteOffset(1),
                                4L * run.count()));
                return target;
            });
            long extent = plain.shape().extent(axis);
            BatchCopy halves =
                    BatchCopy.along(axis, new long[] {extent / 2, 0}, new long[] {extent - extent / 2, extent / 2});
            assertAlike(plain, source -> {
                Tensor batch = Joining.stack(arena, List.of(values, values), 0);
                halves.toBatch(source, batch, 1, threads);
                Tensor back = Tensor.allocate(arena, DType.FLOAT64, source.shape());
                halves.fromBatch(Formula.of(batch).multiply(1), back, threads);
                return back;
            });
        });
    }

    @Test
    void filesOfSeveralBlocks(@TempDir Path folder) throws IOException {
        int rows = (int) (BlockWriter.BLOCK_BYTES / Long.BYTES / 1000) + 7;
        Tensor column = Tensor.wrap(IntStream.range(0, rows).asLongStream().toArray(), rows, 1);
        Formula table = Formula.of(column)
                .multiply(1000)
                .add(Tensor.wrap(IntStream.range(0, 1000).toArray()));
        Tensor expected =
                Tensor.wrap(IntStream.range(0, rows * 1000).asLongStream().toArray(), rows, 1000);
        Npy.write(
                folder.resolve("a.npy"),
                table,
                WriteOptions.defaults().columnMajor().order(ByteOrder.BIG_ENDIAN));
        Npz.write(folder.resolve("a.npz"), Map.of("table", table));
        Safetensors.write(folder.resolve("a.safetensors"), Map.of("table", table));
        try (Arena mapping = Arena.ofConfined();
                Npz archive = Npz.open(folder.resolve("a.npz"), mapping)) {
            for (Tensor found : List.of(
                    Npy.map(folder.resolve("a.npy"), mapping),
                    archive.get("table"),
                    Safetensors.map(folder.resolve("a.safetensors"), mapping).get("table"))) {
                assertEquals(-1, Arrays.mismatch(expected.toLongArray(), found.toLongArray()));
            }
        }
    }
}
