package dev.weft.bench.tune;

import static dev.weft.views.inference.Constraint.divides;
import static dev.weft.views.inference.Constraint.relayout;
import static dev.weft.views.inference.Constraint.transferable;

import dev.weft.bench.timing.Knobs;
import dev.weft.bench.workload.Workload;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.machine.Caches;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.plan.CopyKey;
import dev.weft.memory.plan.Planner;
import dev.weft.memory.plan.Planner.MainTile;
import dev.weft.views.Shape;
import dev.weft.views.inference.BufferLayout;
import dev.weft.views.inference.ConstraintSystem;
import dev.weft.views.inference.Propagation;
import dev.weft.views.inference.Variable;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** Asks the planner which tiles the values of a knob cut from its probes, which transpose matrices, and layout inference which of those are legal. */
record TileCandidates(Knob knob, Map<Knob, Integer> settings, List<Probe> probes) {
    static final Set<Knob> KNOBS = Set.of(Knob.TILE_KIB, Knob.TRANSPOSE_TILE_KIB, Knob.TILE_RUN_BYTES);

    /** The values whose tiles are legal on every probe, and are not those of the standard or of an earlier value. */
    List<Integer> worthTrying(int standard, List<Integer> values) {
        List<Integer> legal = values;
        for (Probe probe : probes) {
            Workload matrix = probe.workload();
            List<MainTile> tiles = legal(
                    matrix, legal.stream().map(value -> tile(matrix, value)).toList());
            legal = legal.stream()
                    .filter(value -> tiles.contains(tile(matrix, value)))
                    .toList();
        }
        Set<List<MainTile>> seen = new HashSet<>(Set.of(tiles(standard)));
        return legal.stream().filter(value -> seen.add(tiles(value))).toList();
    }

    private List<MainTile> tiles(int value) {
        return probes.stream().map(probe -> tile(probe.workload(), value)).toList();
    }

    MainTile tile(Workload matrix, int value) {
        Map<Knob, Integer> changed = new HashMap<>(settings);
        changed.put(knob, value);
        // Nothing runs, so the operands need no memory.
        Operand source = new Operand(MemorySegment.NULL, Format.nativeOrder(matrix.dtype()), matrix.layout());
        Operand target = Operand.dense(MemorySegment.NULL, Format.nativeOrder(matrix.to()), source.shape());
        return Planner.mainTile(CopyKey.of(source, target, Knobs.settings(changed)));
    }

    /** How many rows of the source a tile covers. */
    private static long lines(MainTile tile) {
        return tile.extents().getLast();
    }

    /** How many elements of each. */
    private static long run(MainTile tile) {
        return tile.extents().getFirst();
    }

    /** Follows a tile from the source through the scratch to the target, in a matrix that all the tiles divide. */
    private static List<MainTile> legal(Workload matrix, List<MainTile> proposed) {
        List<MainTile> tiles = proposed.stream().filter(MainTile::fitsScratch).toList();
        if (tiles.isEmpty()) {
            return tiles;
        }
        int width = Math.max(matrix.dtype().byteSize(), matrix.to().byteSize());
        int lanes = Math.max(Settings.current().vectorBits() / Byte.SIZE / width, 1);
        ToLongFunction<MainTile> lines =
                tile -> inVectors(lines(tile), matrix.shape().extent(0), lanes);
        ToLongFunction<MainTile> run =
                tile -> inVectors(run(tile), matrix.shape().extent(1), lanes);
        Shape source = Shape.of(
                span(tiles.stream().mapToLong(lines)), span(tiles.stream().mapToLong(run)));
        Shape target = Shape.of(source.extent(1), source.extent(0));
        Function<MainTile, BufferLayout> asRead =
                tile -> BufferLayout.tiled(source, lines.applyAsLong(tile), run.applyAsLong(tile));
        Function<MainTile, BufferLayout> asStaged =
                tile -> BufferLayout.tiled(target, run.applyAsLong(tile), lines.applyAsLong(tile));

        Variable read = Variable.among("read", tiles.stream().map(asRead).toList());
        Variable staged = Variable.among("staged", tiles.stream().map(asStaged).toList());
        // Prefetchers stop at the end of a page. Where the rows are whole pages, no run need cross one.
        long page = Caches.PAGE / matrix.dtype().byteSize();
        Propagation propagation = ConstraintSystem.of(
                        transferable(read, 1, lanes),
                        divides(read, 0, matrix.shape().extent(1) % page == 0 ? page : 0),
                        relayout(BufferLayout.rowMajor(source).transpose(), staged, width),
                        transferable(staged, 1, lanes),
                        relayout(staged, BufferLayout.rowMajor(target), width))
                .propagate();
        return tiles.stream()
                .filter(tile -> propagation.candidates(read).contains(asRead.apply(tile)))
                .filter(tile -> propagation.candidates(staged).contains(asStaged.apply(tile)))
                .toList();
    }

    /** A side that covers its whole axis counts as whole vectors, since no other tile could do better. */
    private static long inVectors(long side, long extent, int lanes) {
        return side < extent ? side : Math.ceilDiv(extent, lanes) * lanes;
    }

    /** An extent that holds two or more of each side, so that no tile is mistaken for a whole row. */
    private static long span(LongStream sides) {
        return 2
                * sides.mapToObj(BigInteger::valueOf)
                        .reduce(
                                BigInteger.ONE,
                                (one, other) -> one.divide(one.gcd(other)).multiply(other))
                        .longValueExact();
    }
}
