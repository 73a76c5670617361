package dev.weft.memory.compute;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.compute.Tiling.Tile;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.indexed.Call;
import dev.weft.memory.indexed.Crew;
import dev.weft.memory.indexed.Operands;
import dev.weft.memory.indexed.Snapshots;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Tensors that were found to fit end to end along an axis. */
public final class Join {
    private static final int MOST_NAMED = 4;

    /** Parts with shorter rows share too many cache lines, or pages, to be written one after another. */
    private static final int LONG_ROW_BYTES = 4096;

    /** A band of the target stays in cache while all parts are written, but gives each enough to be worth a call. */
    private static final long BAND_BYTES = 128 << 10;

    private static final long PART_BYTES = 16 << 10;

    private final Call call;
    private final List<Tensor> parts;
    private final int axis;
    private final DType dtype;
    private final Shape shape;

    private Join(Call call, List<Tensor> parts, int axis, Shape shape) {
        this.call = call;
        this.parts = parts;
        this.axis = axis;
        this.dtype = parts.getFirst().dtype();
        this.shape = shape;
        parts.forEach(Checks::accessible);
    }

    public static Join concatenation(List<Tensor> given, int axis) {
        List<Tensor> parts = List.copyOf(given);
        Call call = call("concatenate", parts, axis);
        int along = call.axis(parts.getFirst(), axis);
        checkAlike(call, parts, along);
        long[] extents = parts.getFirst().shape().toArray();
        extents[along] = 0;
        for (Tensor part : parts) {
            extents[along] += part.extent(along);
            if (extents[along] < 0) {
                throw call.refuse("the extent of axis " + along + " is past the limit of 2^63 - 1");
            }
        }
        return new Join(call, parts, along, call.shape(extents));
    }

    public static Join stack(List<Tensor> given, int axis) {
        List<Tensor> parts = List.copyOf(given);
        Call call = call("stack", parts, axis);
        int rank = parts.getFirst().shape().rank() + 1;
        if (axis < -rank || axis >= rank) {
            throw call.refuse("axis " + axis + " is outside the result's rank " + rank);
        }
        checkAlike(call, parts, -1);
        int along = Math.floorMod(axis, rank);
        long[] extents = Arrays.copyOf(parts.getFirst().shape().toArray(), rank);
        System.arraycopy(extents, along, extents, along + 1, rank - 1 - along);
        extents[along] = parts.size();
        Shape shape = call.shape(extents);
        return new Join(call, parts.stream().map(part -> part.unsqueeze(along)).toList(), along, shape);
    }

    private static Call call(String operation, List<Tensor> parts, int axis) {
        if (parts.isEmpty()) {
            throw new IllegalArgumentException(operation + " along axis " + axis + ": there are no parts");
        }
        return new Call(() -> operation + " "
                + parts.stream().limit(MOST_NAMED).map(Tensor::describe).collect(Collectors.joining(", "))
                + (parts.size() > MOST_NAMED ? " and " + (parts.size() - MOST_NAMED) + " more" : "")
                + " along axis " + axis);
    }

    /** The parts may differ on one axis, or on none for -1. */
    private static void checkAlike(Call call, List<Tensor> parts, int free) {
        Tensor first = parts.getFirst();
        for (int k = 1; k < parts.size(); k++) {
            Tensor part = parts.get(k);
            if (part.dtype() != first.dtype()) {
                throw differs(call, k, part, "element type; cast it first");
            }
            if (part.shape().rank() != first.shape().rank()) {
                throw differs(call, k, part, "rank");
            }
            for (int axis = 0; axis < first.shape().rank(); axis++) {
                if (axis != free && part.shape().extent(axis) != first.shape().extent(axis)) {
                    throw differs(call, k, part, "the extent of axis " + axis);
                }
            }
        }
    }

    private static IllegalArgumentException differs(Call call, int index, Tensor part, String how) {
        return call.refuse("part " + index + ", " + part.describe() + ", differs from the first in " + how);
    }

    public Tensor into(Arena arena) {
        Tensor result = Tensor.allocate(arena, dtype, shape);
        into(result, Threads.one());
        return result;
    }

    public void into(Tensor target, Threads threads) {
        if (target.dtype() != dtype || !target.shape().equals(shape)) {
            throw call.refuse("the result is " + dtype + shape + ", and the target is " + target.describe());
        }
        Checks.writable(call, target);
        if (shape.size() == 0) {
            return;
        }
        if (axis > 0 && !Checks.isOneToOne(target)) {
            // The parts take turns in row-major order, in which the last position must win.
            try (Arena arena = Arena.ofConfined()) {
                into(arena).copyTo(target);
            }
            return;
        }
        try (Snapshots snapshots = new Snapshots(target, threads)) {
            List<Move> moves = new ArrayList<>();
            long start = 0;
            for (Tensor part : parts) {
                long length = part.extent(axis);
                Tensor place = target.narrow(axis, start, length);
                if (length > 0 && !isThere(part, place)) {
                    moves.add(new Move(snapshots.of(part), place));
                }
                start += length;
            }
            copy(moves, target, threads);
        }
    }

    /** Whether a part already lies in its place, as the old rows of a cache that grows in place do. */
    private static boolean isThere(Tensor part, Tensor place) {
        return Checks.coincide(part, place) && part.order().equals(place.order());
    }

    private record Move(Tensor part, Tensor place) {}

    private void copy(List<Move> moves, Tensor target, Threads threads) {
        long[] extents = shape.toArray();
        long rowBytes = Operands.byteSize(target) / Axes.size(extents, 0, axis);
        if (axis == 0 || rowBytes / parts.size() >= LONG_ROW_BYTES || !isInterleaved(target)) {
            moves.forEach(move -> move.part().copyTo(move.place(), threads));
            return;
        }
        long[] sizes = extents.clone();
        long rows = Math.max(BAND_BYTES, PART_BYTES * parts.size()) / rowBytes;
        for (int outer = axis - 1; outer >= 0; outer--) {
            sizes[outer] = Math.clamp(rows, 1, extents[outer]);
            rows /= extents[outer];
        }
        Tiling bands = new Tiling(extents, sizes);
        List<Tensor> all = new ArrayList<>(List.of(target));
        moves.forEach(move -> all.add(move.part()));
        Crew crew = Crew.of(threads, Engine.current(), Operands.byteSize(target), all.toArray(Tensor[]::new));
        int shares = crew.parts(bands.count());
        crew.run(shares, share -> {
            long end = Crew.first(bands.count(), share + 1, shares);
            for (long number = Crew.first(bands.count(), share, shares); number < end; number++) {
                Tile band = bands.tile(number);
                moves.forEach(move -> band.of(move.part(), axis).copyTo(band.of(move.place(), axis)));
            }
        });
    }

    /** Whether the parts take turns in the target's memory, as they do not if the axis is the outermost there. */
    private boolean isInterleaved(Tensor target) {
        long[] paces = Axes.paces(target);
        return Arrays.stream(paces, 0, axis).anyMatch(pace -> Math.abs(pace) > Math.abs(paces[axis]));
    }
}
