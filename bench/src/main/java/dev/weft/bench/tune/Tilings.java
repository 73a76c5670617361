package dev.weft.bench.tune;

import static dev.weft.views.inference.Constraint.divides;
import static dev.weft.views.inference.Constraint.relayout;
import static dev.weft.views.inference.Constraint.transferable;

import dev.weft.bench.timing.Knobs;
import dev.weft.bench.workload.Workload;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Knob;
import dev.weft.views.Shape;
import dev.weft.views.inference.BufferLayout;
import dev.weft.views.inference.ConstraintSystem;
import dev.weft.views.inference.Propagation;
import dev.weft.views.inference.Variable;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** Asks layout inference which values of a tile knob cut legal tiles from its probes, which transpose matrices. */
record Tilings(Knob knob, Map<Knob, Integer> settings, List<Probe> probes) {
    static final Set<Knob> KNOBS = Set.of(Knob.TILE_KIB, Knob.TRANSPOSE_TILE_KIB, Knob.TILE_RUN_BYTES);

    private static final int PAGE = 4096;

    /** The values whose tiles are legal on every probe, and are not those of the standard or of an earlier value. */
    List<Integer> worthTrying(int standard, List<Integer> values) {
        List<Integer> legal = values;
        for (Probe probe : probes) {
            Workload matrix = probe.workload();
            List<Tile> tiles = legal(
                    matrix, legal.stream().map(value -> tile(matrix, value)).toList());
            legal = legal.stream()
                    .filter(value -> tiles.contains(tile(matrix, value)))
                    .toList();
        }
        Set<List<Tile>> seen = new HashSet<>(Set.of(tiles(standard)));
        return legal.stream().filter(value -> seen.add(tiles(value))).toList();
    }

    private List<Tile> tiles(int value) {
        return probes.stream().map(probe -> tile(probe.workload(), value)).toList();
    }

    Tile tile(Workload matrix, int value) {
        Map<Knob, Integer> changed = new HashMap<>(settings);
        changed.put(knob, value);
        Engine engine = Knobs.engine(changed);
        Knob size = knob == Knob.TILE_KIB ? knob : Knob.TRANSPOSE_TILE_KIB;
        return Tile.of(matrix, engine.get(size), engine.get(Knob.TILE_RUN_BYTES));
    }

    /** Follows a tile from the source through the scratch to the target, in a matrix that all the tiles divide. */
    private static List<Tile> legal(Workload matrix, List<Tile> proposed) {
        List<Tile> tiles = proposed.stream().filter(Tile::fitsScratch).toList();
        if (tiles.isEmpty()) {
            return tiles;
        }
        int width = tiles.getFirst().width();
        int lanes = Math.max(Engine.current().vectorBits() / Byte.SIZE / width, 1);
        ToLongFunction<Tile> lines =
                tile -> inVectors(tile.lines(), matrix.shape().extent(0), lanes);
        ToLongFunction<Tile> run = tile -> inVectors(tile.run(), matrix.shape().extent(1), lanes);
        Shape source = Shape.of(
                span(tiles.stream().mapToLong(lines)), span(tiles.stream().mapToLong(run)));
        Shape target = Shape.of(source.extent(1), source.extent(0));
        Function<Tile, BufferLayout> asRead =
                tile -> BufferLayout.tiled(source, lines.applyAsLong(tile), run.applyAsLong(tile));
        Function<Tile, BufferLayout> asStaged =
                tile -> BufferLayout.tiled(target, run.applyAsLong(tile), lines.applyAsLong(tile));

        Variable read = Variable.among("read", tiles.stream().map(asRead).toList());
        Variable staged = Variable.among("staged", tiles.stream().map(asStaged).toList());
        // Prefetchers stop at the end of a page. Where the rows are whole pages, no run need cross one.
        long page = PAGE / matrix.dtype().byteSize();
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
