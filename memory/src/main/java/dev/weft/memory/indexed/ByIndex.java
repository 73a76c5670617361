package dev.weft.memory.indexed;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.engine.Engine;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Locale;

/** The shape rules of the operations by index. The stream is the target of a take, and the values of the others. */
public record ByIndex(Threads threads, Engine engine) {
    private static final Tensor ZERO = Tensor.wrap(MemorySegment.ofArray(new long[1]), DType.INT64, Shape.of());

    /** Each index names a whole slice of the table: the indices' axes take the place of {@code axis}. */
    public void slices(Action action, Tensor table, int axis, Tensor indices, Tensor stream) {
        Call call = call(action, "", table, axis, indices, stream);
        int at = call.axis(table, axis);
        long[] extents = table.shape().toArray();
        long[] listed = indices.shape().toArray();
        Shape shape = shapeOfSlices(call, table, axis, indices);
        Tensor spread = Operands.reshaped(indices, spliced(ones(extents.length), at, listed));
        run(call, action, shape, table, spliced(extents, at, ones(listed.length)), at, spread, stream);
    }

    public static Shape shapeOfTake(Tensor table, int axis, Tensor indices) {
        Call call = new Call(
                () -> "take on axis " + axis + " of " + table.describe() + " with indices " + indices.describe());
        return shapeOfSlices(call, table, axis, indices);
    }

    private static Shape shapeOfSlices(Call call, Tensor table, int axis, Tensor indices) {
        long[] extents = spliced(
                table.shape().toArray(), call.axis(table, axis), indices.shape().toArray());
        return call.shape(extents);
    }

    /** Each index names one element of its line along {@code axis}. */
    public void elements(Action action, Tensor table, int axis, Tensor indices, Tensor stream) {
        Call call = call(action, "AlongAxis", table, axis, indices, stream);
        int at = call.axis(table, axis);
        long[] own = table.shape().toArray();
        long[] extents = indices.shape().toArray();
        if (extents.length != own.length) {
            throw call.refuse("the indices need rank " + own.length);
        }
        boolean broadcasts = false;
        for (int k = 0; k < own.length; k++) {
            if (k == at || extents[k] == own[k]) {
                continue;
            }
            if (extents[k] == 1 || own[k] == 1) {
                extents[k] = own[k] == 1 ? extents[k] : own[k];
                broadcasts = true;
            } else if (action == Action.ADD && extents[k] < own[k]) {
                own[k] = extents[k];
            } else {
                throw call.refuse("on axis " + k + ", extents " + extents[k] + " and " + own[k] + " do not broadcast");
            }
        }
        Tensor used = Operands.corner(table, own);
        Tensor values = action == Action.ADD ? cropped(stream, extents) : stream;
        if (broadcasts && !(used.shape().equals(table.shape()) && values.shape().equals(stream.shape()))) {
            throw call.refuse("it is ambiguous for the indices both to broadcast and to leave a part out");
        }
        own[at] = 1;
        run(call, action, Shape.of(extents), used, own, at, indices, values);
    }

    /** Adds through a view: to the one slice of a table that has an axis more. */
    public void accumulate(Tensor target, Tensor values) {
        Call call = new Call(() -> "accumulate " + values.describe() + " into " + target.describe());
        call.checkTarget(values, target, Action.ADD);
        Tensor terms = call.aligned(values, target.shape());
        if (target.shape().size() > 0) {
            Tensor table = target.squeeze().slice("None");
            long[] extents = table.shape().toArray();
            Tensor stream = terms.broadcast(target.shape()).reshape(extents);
            run(call, Action.ADD, table.shape(), table, extents, 0, ZERO.reshape(ones(extents.length)), stream);
        }
    }

    private void run(
            Call call,
            Action action,
            Shape shape,
            Tensor table,
            long[] tableExtents,
            int axis,
            Tensor indices,
            Tensor stream) {
        boolean takes = action == Action.TAKE;
        Tensor target = takes ? stream : table;
        call.checkTarget(takes ? table : stream, target, action);
        if (takes && !stream.shape().equals(shape)) {
            throw call.refuse("the target needs the shape " + shape);
        }
        Tensor aligned = call.aligned(stream, shape);
        long extent = table.shape().extent(axis);
        Tensor distinct = Operands.distinct(indices);
        IndexCheck check = new IndexCheck(call, extent, threads, engine);
        boolean drafts = !takes && Draft.pays(table, distinct);
        if (!(takes || drafts) || shape.size() == 0 || extent == 0) {
            check.run(distinct);
        }
        if (shape.size() == 0) {
            return;
        }
        try (Snapshots snapshots = new Snapshots(target, threads);
                Draft draft = drafts ? new Draft(table) : null) {
            Tensor kept = snapshots.of(distinct);
            Indexed work = takes
                    ? Indexed.of(action, shape, snapshots.of(table), tableExtents, axis, kept, aligned)
                    : Indexed.of(
                            action,
                            shape,
                            draft == null ? table : draft.table(),
                            tableExtents,
                            axis,
                            kept,
                            snapshots.of(aligned));
            try {
                new Scheduler(threads, engine, work.footprint()).run(work);
            } catch (IndexOutOfBoundsException e) {
                // The pass over the indices was saved, but a kernel cannot name the operation.
                check.run(kept);
                throw e;
            }
            if (draft != null) {
                draft.commit();
            }
        }
    }

    private static Call call(Action action, String form, Tensor table, int axis, Tensor indices, Tensor stream) {
        Call call = new Call(() -> action.name().toLowerCase(Locale.ROOT) + form + " on axis " + axis + " of "
                + table.describe() + " with indices " + indices.describe()
                + (action == Action.TAKE ? " and target " : " and values ") + stream.describe());
        if (indices.dtype() != DType.INT32 && indices.dtype() != DType.INT64) {
            throw call.refuse("indices must be int32 or int64");
        }
        return call;
    }

    /** PyTorch's scatter_add ignores the values that lie beyond its indices. */
    private static Tensor cropped(Tensor values, long[] most) {
        long[] extents = values.shape().toArray();
        if (extents.length != most.length) {
            return values;
        }
        Arrays.setAll(extents, k -> extents[k] == 1 ? 1 : Math.min(extents[k], most[k]));
        return Operands.corner(values, extents);
    }

    /** The extents with {@code inserted} in place of one of them. */
    private static long[] spliced(long[] extents, int axis, long[] inserted) {
        long[] result = Arrays.copyOf(extents, extents.length - 1 + inserted.length);
        System.arraycopy(inserted, 0, result, axis, inserted.length);
        System.arraycopy(extents, axis + 1, result, axis + inserted.length, extents.length - 1 - axis);
        return result;
    }

    private static long[] ones(int rank) {
        long[] ones = new long[rank];
        Arrays.fill(ones, 1);
        return ones;
    }
}
