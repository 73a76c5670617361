package dev.weft.stubs.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.CopyPlan;
import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Source;
import dev.weft.memory.Tensor;
import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.formula.Sweep;
import dev.weft.memory.kernel.index.Action;
import dev.weft.memory.kernel.index.RowKernel;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.stubs.NeedsStubs;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A call on an array holds off safepoints, so however large the job, no call may be handed more than 1 MiB. */
@ExtendWith(NeedsStubs.class)
class SafepointBoundTest {
    private static final long MOST_BYTES = 1 << 20;

    private final LongSummaryStatistics handed = new LongSummaryStatistics();
    private final MemorySegment heap = MemorySegment.ofArray(new byte[32 << 20]);
    private int routines;

    @Test
    void copiesAndCasts() throws IllegalAccessException {
        Map<Knob, Integer> largestTiles = Map.of(
                Knob.TILE_KIB, Collections.max(Knob.TILE_KIB.candidates()),
                Knob.TRANSPOSE_TILE_KIB, Collections.max(Knob.TRANSPOSE_TILE_KIB.candidates()));
        new Settings(Settings.current().vectorBits(), largestTiles).call(() -> {
            for (DType dtype : List.of(DType.UINT8, DType.FLOAT16, DType.FLOAT32, DType.FLOAT64)) {
                for (long columns : new long[] {3, 20, 100, 1024, 5001, 1 << 20}) {
                    for (Tensor view : views(dtype, columns)) {
                        plan(view, dtype);
                        plan(view, dtype == DType.FLOAT32 ? DType.FLOAT16 : DType.FLOAT32);
                    }
                }
            }
            return null;
        });
        assertTrue(handed.getCount() > 100 && handed.getMax() <= MOST_BYTES, handed::toString);
    }

    @Test
    void formulas() throws IllegalAccessException {
        Map<Knob, Integer> largestTiles =
                Map.of(Knob.FORMULA_TILE_KIB, Collections.max(Knob.FORMULA_TILE_KIB.candidates()));
        new Settings(Settings.current().vectorBits(), largestTiles).call(() -> {
            for (DType dtype : List.of(DType.UINT8, DType.FLOAT32, DType.FLOAT64)) {
                for (long columns : new long[] {3, 100, 5001, 1 << 20}) {
                    for (Tensor view : views(dtype, columns)) {
                        plan(Formula.of(view).add(1), dtype);
                        plan(Formula.of(view).multiply(view.slice(":1")).exp(), DType.FLOAT64);
                    }
                }
            }
            return null;
        });
        assertTrue(routines > 100 && handed.getMax() <= MOST_BYTES, () -> routines + " routines, " + handed);
    }

    /** An upcall stands in for the C function, and counts what it is handed. */
    @Test
    void indexedRows() throws ReflectiveOperationException {
        MethodHandle count = MethodHandles.lookup()
                .bind(this, "count", MethodType.methodType(long.class, long[].class))
                .asCollector(long[].class, 12);
        FunctionDescriptor signature = FunctionDescriptor.of(
                JAVA_LONG, Collections.nCopies(12, JAVA_LONG).toArray(new MemoryLayout[0]));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment function = Linker.nativeLinker().upcallStub(count, signature, arena);
            MemorySegment untouched = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
            for (int rowBytes : new int[] {4, 64, 513, 4096, 600_000, 1 << 20}) {
                RowKernel.Rows rows = new RowKernel.Rows(untouched, untouched, untouched, 1, 0, rowBytes, 0, rowBytes);
                long before = handed.getSum();
                new IndexKernel(function, false, rowBytes, 8).move(rows, 0, 0, 0, 5000);
                assertEquals(5000L * rowBytes, handed.getSum() - before);
            }
        }
        assertTrue(handed.getMax() <= MOST_BYTES, handed::toString);
        assertNull(StubsLoader.stubs(Settings.current()).indexer(Action.TAKE, DType.INT8, (1 << 20) + 1, 8, false));
    }

    long count(long... arguments) {
        long rows = arguments[6];
        handed.accept(rows * arguments[9]);
        return rows;
    }

    private List<Tensor> views(DType dtype, long columns) {
        long rows = heap.byteSize() / 2 / dtype.byteSize() / columns;
        Tensor matrix = Tensor.wrap(heap, dtype, Shape.of(rows, columns));
        long[] listed =
                new SplittableRandom(1).longs(Math.min(rows, 500), 0, rows).toArray();
        return List.of(
                matrix,
                matrix.transpose(),
                matrix.reshape(columns, rows).transpose(),
                matrix.flip(0),
                matrix.flip(1),
                matrix.slice(":, ::2"),
                matrix.take(0, listed),
                matrix.slice("0").broadcast(rows, columns),
                matrix.pad(new long[][] {{1, 1}, {1, 1}}, PadMode.EDGE));
    }

    /** Nothing runs, so the target needs no memory behind it. */
    private void plan(Source source, DType dtype) throws IllegalAccessException {
        Tensor target = Tensor.wrap(MemorySegment.NULL.reinterpret(Long.MAX_VALUE), dtype, source.shape());
        visit(CopyPlan.of(source, target), Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    /** Finds the native kernels in whatever a plan is made of. */
    private void visit(Object part, Set<Object> seen) throws IllegalAccessException {
        if (part == null || !seen.add(part)) {
            return;
        }
        List<Object> inside = new ArrayList<>();
        switch (part) {
            case GridKernel kernel -> handed.accept(bytesOf(kernel));
            case NestKernel kernel -> handed.accept(bytesOf(kernel));
            case NativeRoutine _ -> routines++;
            case Sweep sweep -> handed.accept(bytesOf(sweep));
            case Object[] array -> inside.addAll(Arrays.asList(array));
            case Collection<?> collection -> inside.addAll(collection);
            case Object _
            when part.getClass().getName().startsWith("dev.weft.memory.") -> {
                for (Field field : part.getClass().getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                        inside.add(field.get(part));
                    }
                }
            }
            default -> {}
        }
        for (Object next : inside) {
            visit(next, seen);
        }
    }

    /** The bytes of one step, times the turns of the nest. */
    private static long bytesOf(NestKernel kernel) {
        long[] nest = kernel.constants().toArray(JAVA_LONG);
        long[] table = kernel.constants().asSlice(kernel.tableAt()).toArray(JAVA_LONG);
        long bytes;
        if (table.length == 0) {
            bytes = kernel.cell();
        } else if (kernel.name().endsWith(" vectors")) {
            bytes = kernel.function().simd().vectorBytes() * table[0] * table[1];
        } else {
            // The struct call of repeat.c.
            bytes = table[1] * table[4] * bytesOfCell(kernel.name(), table[7], table[6]);
        }
        for (int loop = 0; loop < nest[0]; loop++) {
            bytes *= nest[1 + 5 * loop];
        }
        return bytes;
    }

    /** What one call of a routine visits, at the widest element. */
    private static long bytesOf(Sweep sweep) {
        return sweep.size() * Long.BYTES;
    }

    private static long bytesOf(GridKernel kernel) {
        Grid grid = kernel.grid();
        long cell = bytesOfCell(
                kernel.name(), kernel.cellBytes(), grid.columns().target().step());
        return grid.rows().extent() * grid.columns().extent() * cell;
    }

    /** Read or written, whichever is more. Only the target's step tells what a shuffle or a cast writes. */
    private static long bytesOfCell(String name, long cell, long targetStep) {
        return cell > 0 && !name.contains("cast") ? cell : Math.max(cell, targetStep);
    }
}
