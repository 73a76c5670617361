package dev.weft.memory.operation.index;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Overlap;
import dev.weft.memory.kernel.index.Action;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.Temporaries;
import dev.weft.memory.tile.Extents;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Locale;

/** The rules of the operations by index. The stream is the target of a take, and the values of the others. */
public record ByIndex(Threads threads, Settings settings) {
    private static final Operand ZERO =
            Operand.dense(Arena.ofAuto().allocate(Long.BYTES), Format.nativeOrder(DType.INT64), Shape.of());

    /** Each index names a whole slice of the table: the indices' axes take the place of {@code axis}. */
    public void slices(Action action, Operand table, int axis, Operand indices, Operand stream) {
        Arguments arguments = named(action, "", table, axis, indices, stream);
        int at = arguments.axis(table, axis);
        Shape shape = arguments.shape(IndexedWork.extentsOfSlices(table, at, indices));
        Operand aligned = checked(arguments, action, shape, table, stream);
        if (isIdle(arguments, shape, table.extent(at), indices)) {
            return;
        }
        run(arguments, IndexedWork.ofSlices(action, table, at, indices, aligned));
    }

    public static Shape shapeOfTake(Operand table, int axis, Operand indices) {
        Arguments arguments = new Arguments(
                () -> "take on axis " + axis + " of " + table.describe() + " with indices " + indices.describe());
        return arguments.shape(IndexedWork.extentsOfSlices(table, arguments.axis(table, axis), indices));
    }

    /** Each index names one element of its line along {@code axis}. */
    public void elements(Action action, Operand table, int axis, Operand indices, Operand stream) {
        Arguments arguments = named(action, "AlongAxis", table, axis, indices, stream);
        int at = arguments.axis(table, axis);
        long[] own = table.shape().toArray();
        long[] extents = indices.shape().toArray();
        if (extents.length != own.length) {
            throw arguments.refuse("the indices need rank " + own.length);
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
                throw arguments.refuse(
                        "on axis " + k + ", extents " + extents[k] + " and " + own[k] + " do not broadcast");
            }
        }
        Operand used = table.corner(own);
        Operand values = action == Action.ADD ? cropped(stream, extents) : stream;
        if (broadcasts && !(used.shape().equals(table.shape()) && values.shape().equals(stream.shape()))) {
            throw arguments.refuse("it is ambiguous for the indices both to broadcast and to leave a part out");
        }
        own[at] = 1;
        Shape shape = arguments.shape(extents);
        Operand aligned = checked(arguments, action, shape, used, values);
        if (!isIdle(arguments, shape, table.extent(at), indices)) {
            run(arguments, IndexedWork.of(action, shape, used, own, at, indices, aligned));
        }
    }

    /** Adds through a view: to the one slice of a table that has an axis more. */
    public void accumulate(Operand target, Operand values) {
        Arguments arguments = new Arguments(() -> "accumulate " + values.describe() + " into " + target.describe());
        Operand terms = checked(arguments, Action.ADD, target.shape(), target, values);
        if (target.size() > 0) {
            Operand table = target.squeeze().unsqueeze(0);
            long[] extents = table.shape().toArray();
            Operand stream = terms.broadcast(target.shape()).reshape(extents);
            Operand zero = ZERO.reshape(Extents.ones(extents.length));
            run(arguments, IndexedWork.of(Action.ADD, table.shape(), table, extents, 0, zero, stream));
        }
    }

    /** Checks the target, and returns the stream with the rank of the shape. As in NumPy, spare leading 1s are dropped. */
    private static Operand checked(Arguments arguments, Action action, Shape shape, Operand table, Operand stream) {
        if (table.dtype() != stream.dtype()) {
            throw arguments.refuse("the element types differ; cast one first");
        }
        arguments.requireWritable(action == Action.TAKE ? stream : table, action == Action.ADD);
        if (action == Action.TAKE && !stream.shape().equals(shape)) {
            throw arguments.refuse("the target needs the shape " + shape);
        }
        long[] extents = new long[shape.rank()];
        int added = extents.length - stream.rank();
        for (int axis = Math.min(added, 0); axis < extents.length; axis++) {
            long extent = axis < added ? 1 : stream.extent(axis - added);
            if (extent != 1 && (axis < 0 || extent != shape.extent(axis))) {
                throw arguments.refuse("the values do not broadcast to " + shape);
            }
            if (axis >= 0) {
                extents[axis] = extent;
            }
        }
        return stream.withExtents(extents);
    }

    /** Whether nothing would move. The indices are checked all the same. */
    private boolean isIdle(Arguments arguments, Shape shape, long extent, Operand indices) {
        boolean idle = shape.size() == 0 || extent == 0;
        if (idle) {
            new IndexCheck(arguments, extent, threads, settings).run(indices.distinct());
        }
        return idle;
    }

    private void run(Arguments arguments, IndexedWork work) {
        IndexCheck check = new IndexCheck(arguments, work.extent(), threads, settings);
        try (Temporaries temporaries = new Temporaries(threads, settings)) {
            if (work.action() == Action.TAKE) {
                take(work, check, temporaries);
            } else {
                Operand table = work.table();
                Operand indices = temporaries.apartFrom(table, work.indices());
                write(work.with(table, indices, temporaries.apartFrom(table, work.stream())), check, temporaries);
            }
        }
    }

    /** A bad index may leave part of a target written, but never one that is also read. */
    private void take(IndexedWork work, IndexCheck check, Temporaries temporaries) {
        Operand target = work.stream();
        Operand table = work.table();
        Operand indices = work.indices();
        boolean overTable = Overlap.exists(target, table);
        if (!overTable && !Overlap.exists(target, indices)) {
            runUnchecked(work, check);
        } else if (target.byteSize() <= (overTable ? table : indices).byteSize()) {
            temporaries.writeThrough(target, held -> runUnchecked(work.with(table, indices, held), check));
        } else {
            check.run(indices);
            schedule(work.with(temporaries.apartFrom(target, table), temporaries.apartFrom(target, indices), target));
        }
    }

    private void write(IndexedWork work, IndexCheck check, Temporaries temporaries) {
        if (WorkingCopy.pays(work.table(), work.indices())) {
            try (WorkingCopy copy = new WorkingCopy(work.table())) {
                runUnchecked(work.with(copy.table(), work.indices(), work.stream()), check);
                copy.commit();
            }
            return;
        }
        check.run(work.indices());
        if (work.action() == Action.ADD
                && Conversions.isNarrowFloat(work.table().dtype())) {
            new NarrowSums(threads, settings, temporaries).add(work);
        } else {
            schedule(work);
        }
    }

    /** Saves the pass over the indices. A kernel finds a bad one too, but cannot name the operation. */
    private void runUnchecked(IndexedWork work, IndexCheck check) {
        try {
            schedule(work);
        } catch (IndexOutOfBoundsException e) {
            check.run(work.indices());
            throw e;
        }
    }

    private void schedule(IndexedWork work) {
        IndexScheduler.run(work, threads, settings);
    }

    private static Arguments named(
            Action action, String form, Operand table, int axis, Operand indices, Operand stream) {
        Arguments arguments =
                new Arguments(() -> action.name().toLowerCase(Locale.ROOT) + form + " on axis " + axis + " of "
                        + table.describe() + " with indices " + indices.describe()
                        + (action == Action.TAKE ? " and target " : " and values ") + stream.describe());
        if (indices.dtype() != DType.INT32 && indices.dtype() != DType.INT64) {
            throw arguments.refuse("indices must be int32 or int64");
        }
        return arguments;
    }

    /** PyTorch's scatter_add ignores the values that lie beyond its indices. */
    private static Operand cropped(Operand values, long[] most) {
        long[] extents = values.shape().toArray();
        if (extents.length != most.length) {
            return values;
        }
        Arrays.setAll(extents, k -> extents[k] == 1 ? 1 : Math.min(extents[k], most[k]));
        return values.corner(extents);
    }
}
