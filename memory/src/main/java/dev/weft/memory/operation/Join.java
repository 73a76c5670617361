package dev.weft.memory.operation;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Overlap;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.tile.AxisOrder;
import dev.weft.memory.tile.Extents;
import dev.weft.memory.tile.Tile;
import dev.weft.memory.tile.Tiles;
import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Views that were found to fit end to end along an axis. */
public final class Join {
    private static final int MOST_NAMED = 4;

    /** Parts with shorter rows share too many cache lines, or pages, to be written one after another. */
    private static final int LONG_ROW_BYTES = 4096;

    /** A band of the target stays in cache while all parts are written, but gives each enough to be worth a call. */
    private static final long BAND_BYTES = 128 << 10;

    private static final long PART_BYTES = 16 << 10;

    private final Arguments arguments;
    private final List<Expression> parts;
    private final int axis;
    private final DType dtype;
    private final Shape shape;

    private Join(Arguments arguments, List<Expression> parts, int axis, Shape shape) {
        this.arguments = arguments;
        this.parts = parts;
        this.axis = axis;
        this.dtype = parts.getFirst().dtype();
        this.shape = shape;
        parts.forEach(Arguments::requireAccessible);
    }

    public static Join concatenation(List<Expression> parts, int axis) {
        Arguments arguments = named("concatenate", parts, axis);
        int along = arguments.axis(parts.getFirst().shape(), axis);
        checkAlike(arguments, parts, along);
        long[] extents = parts.getFirst().shape().toArray();
        extents[along] = 0;
        for (Expression part : parts) {
            extents[along] += part.extent(along);
            if (extents[along] < 0) {
                throw arguments.refuse("the extent of axis " + along + " is past the limit of 2^63 - 1");
            }
        }
        return new Join(arguments, parts, along, arguments.shape(extents));
    }

    public static Join stack(List<Expression> parts, int axis) {
        Arguments arguments = named("stack", parts, axis);
        int rank = parts.getFirst().rank() + 1;
        if (axis < -rank || axis >= rank) {
            throw arguments.refuse("axis " + axis + " is outside the result's rank " + rank);
        }
        checkAlike(arguments, parts, -1);
        int along = Math.floorMod(axis, rank);
        long[] extents = Arrays.copyOf(parts.getFirst().shape().toArray(), rank);
        System.arraycopy(extents, along, extents, along + 1, rank - 1 - along);
        extents[along] = parts.size();
        Shape shape = arguments.shape(extents);
        return new Join(
                arguments, parts.stream().map(part -> part.unsqueeze(along)).toList(), along, shape);
    }

    private static Arguments named(String operation, List<Expression> parts, int axis) {
        if (parts.isEmpty()) {
            throw new IllegalArgumentException(operation + " along axis " + axis + ": there are no parts");
        }
        return new Arguments(() -> operation + " "
                + parts.stream().limit(MOST_NAMED).map(Expression::describe).collect(Collectors.joining(", "))
                + (parts.size() > MOST_NAMED ? " and " + (parts.size() - MOST_NAMED) + " more" : "")
                + " along axis " + axis);
    }

    /** The parts may differ on one axis, or on none for -1. */
    private static void checkAlike(Arguments arguments, List<Expression> parts, int free) {
        Expression first = parts.getFirst();
        for (int k = 1; k < parts.size(); k++) {
            Expression part = parts.get(k);
            if (part.dtype() != first.dtype()) {
                throw differs(arguments, k, part, "element type; cast it first");
            }
            if (part.rank() != first.rank()) {
                throw differs(arguments, k, part, "rank");
            }
            for (int axis = 0; axis < first.rank(); axis++) {
                if (axis != free && part.extent(axis) != first.extent(axis)) {
                    throw differs(arguments, k, part, "the extent of axis " + axis);
                }
            }
        }
    }

    private static IllegalArgumentException differs(Arguments arguments, int index, Expression part, String how) {
        return arguments.refuse("part " + index + ", " + part.describe() + ", differs from the first in " + how);
    }

    public DType dtype() {
        return dtype;
    }

    public Shape shape() {
        return shape;
    }

    public void into(Operand target, Threads threads, Settings settings) {
        if (target.dtype() != dtype || !target.shape().equals(shape)) {
            throw arguments.refuse("the result is " + dtype + shape + ", and the target is " + target.describe());
        }
        arguments.requireWritable(target);
        if (shape.size() == 0) {
            return;
        }
        try (Temporaries temporaries = new Temporaries(threads, settings)) {
            if (axis > 0 && !target.isOneToOne()) {
                // The parts take turns in row-major order, in which the last position must win.
                temporaries.writeThrough(target, held -> into(held, threads, settings));
                return;
            }
            List<Placed> moves = new ArrayList<>();
            long start = 0;
            for (Expression part : parts) {
                Operand place = target.narrow(axis, start, part.extent(axis));
                if (part.size() > 0 && !isThere(part, place)) {
                    moves.add(new Placed(temporaries.apartFrom(target, part), place));
                }
                start += part.extent(axis);
            }
            copy(moves, target, threads, settings);
        }
    }

    /** Whether a part already lies in its place, as the old rows of a cache that grows in place do. */
    private static boolean isThere(Expression part, Operand place) {
        Operand stored = part.stored();
        return stored != null
                && Overlap.isExact(stored, place)
                && stored.format().equals(place.format());
    }

    private record Placed(Expression part, Operand place) {}

    private void copy(List<Placed> moves, Operand target, Threads threads, Settings settings) {
        long[] outer = Arrays.copyOf(shape.toArray(), axis);
        long rowBytes = target.byteSize() / Extents.size(outer, 0, axis);
        if (axis == 0 || rowBytes / parts.size() >= LONG_ROW_BYTES || !isInterleaved(target)) {
            moves.forEach(move -> Evaluation.run(move.part(), move.place(), threads, settings));
            return;
        }
        Tiles bands = Tiles.inOrder(Shape.of(outer), Math.max(BAND_BYTES, PART_BYTES * parts.size()) / rowBytes);
        Operand[] all = Stream.concat(Stream.of(target), moves.stream().flatMap(move -> move.part().leaves().stream()))
                .toArray(Operand[]::new);
        Workers.of(threads, settings, target.byteSize(), all).share(bands.count(), (first, end) -> {
            for (long number = first; number < end; number++) {
                Tile band = bands.get(number);
                moves.forEach(
                        move -> Evaluation.run(band.of(move.part()), band.of(move.place()), Threads.one(), settings));
            }
        });
    }

    /** Whether the parts take turns in the target's memory, as they do not if the axis is the outermost there. */
    private boolean isInterleaved(Operand target) {
        long[] strides = AxisOrder.strides(target.map());
        return Arrays.stream(strides, 0, axis).anyMatch(stride -> Math.abs(stride) > Math.abs(strides[axis]));
    }
}
