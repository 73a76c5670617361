package dev.weft.memory.operation.index;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Arithmetic;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.expression.Op;
import dev.weft.memory.kernel.index.Action;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.Temporaries;
import dev.weft.memory.tile.Extents;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Viewable;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The rules of the operations by index. The stream is the target of a take, and the values of the others. */
public record ByIndex(Threads threads, Settings settings) {
    private static final Operand ZERO =
            Operand.dense(Arena.ofAuto().allocate(Long.BYTES), Format.nativeOrder(DType.INT64), Shape.of());

    /** Each index names a whole slice of the source: the indices' axes take the place of {@code axis}. */
    public void takeSlices(Expression source, int axis, Expression indices, Operand target) {
        try (Temporaries temporaries = new Temporaries(threads, settings)) {
            Arguments arguments = named(Action.TAKE, "", source, axis, indices, target);
            take(
                    arguments,
                    source,
                    slices(arguments, Action.TAKE, standIn(source), axis, stored(indices, temporaries), target),
                    temporaries);
        }
    }

    /** Each index names one element of its line along {@code axis}. */
    public void takeElements(Expression source, int axis, Expression indices, Operand target) {
        try (Temporaries temporaries = new Temporaries(threads, settings)) {
            Arguments arguments = named(Action.TAKE, "AlongAxis", source, axis, indices, target);
            take(
                    arguments,
                    source,
                    elements(arguments, Action.TAKE, standIn(source), axis, stored(indices, temporaries), target),
                    temporaries);
        }
    }

    /** Puts or adds what {@link #takeSlices} would take. */
    public void writeSlices(Action action, Operand table, int axis, Expression indices, Expression values) {
        try (Temporaries temporaries = new Temporaries(threads, settings)) {
            Arguments arguments = named(action, "", table, axis, indices, values);
            write(
                    arguments,
                    slices(arguments, action, table, axis, stored(indices, temporaries), temporaries.stored(values)),
                    temporaries);
        }
    }

    /** Puts or adds what {@link #takeElements} would take. */
    public void writeElements(Action action, Operand table, int axis, Expression indices, Expression values) {
        try (Temporaries temporaries = new Temporaries(threads, settings)) {
            Arguments arguments = named(action, "AlongAxis", table, axis, indices, values);
            write(
                    arguments,
                    elements(arguments, action, table, axis, stored(indices, temporaries), temporaries.stored(values)),
                    temporaries);
        }
    }

    public static Shape shapeOfSlices(Expression source, int axis, Expression indices) {
        Arguments arguments = named(Action.TAKE, "", source, axis, indices, null);
        return arguments.shape(
                IndexedWork.extentsOfSlices(source.shape(), arguments.axis(source.shape(), axis), indices.shape()));
    }

    /** Where the two do not broadcast, it is some shape for which the take is refused. */
    public static Shape shapeOfElements(Expression source, int axis, Expression indices) {
        Arguments arguments = named(Action.TAKE, "AlongAxis", source, axis, indices, null);
        int at = arguments.axis(source.shape(), axis);
        long[] extents = indices.shape().toArray();
        for (int k = 0; k < extents.length && extents.length == source.rank(); k++) {
            extents[k] = k != at && extents[k] == 1 ? source.extent(k) : extents[k];
        }
        return arguments.shape(extents);
    }

    /** The source or, for the rules of a take to look at, one element in its shape. */
    private static Operand standIn(Expression source) {
        Operand stored = source.stored();
        return stored != null
                ? stored
                : new Operand(
                        ZERO.segment(),
                        Format.nativeOrder(source.dtype()),
                        Layout.strided(source.shape(), new long[source.rank()], 0));
    }

    /** A uint64 past the range of an int64 must not pass for a negative index. */
    private static Operand stored(Expression indices, Temporaries temporaries) {
        return temporaries.stored(
                indices.dtype() == DType.UINT64
                        ? Arithmetic.cast(
                                Arithmetic.binary(Op.MINIMUM, indices, Expression.literal(Long.MAX_VALUE)), DType.INT64)
                        : indices);
    }

    /** Null if nothing would move. */
    private @Nullable IndexedWork slices(
            Arguments arguments, Action action, Operand table, int axis, Operand indices, Operand stream) {
        int at = arguments.axis(table.shape(), axis);
        Shape shape = arguments.shape(IndexedWork.extentsOfSlices(table.shape(), at, indices.shape()));
        Operand aligned = checked(arguments, action, shape, table, stream);
        return isIdle(arguments, shape, table.extent(at), indices)
                ? null
                : IndexedWork.ofSlices(action, table, at, indices, aligned);
    }

    /** Null if nothing would move. */
    private @Nullable IndexedWork elements(
            Arguments arguments, Action action, Operand table, int axis, Operand indices, Operand stream) {
        int at = arguments.axis(table.shape(), axis);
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
        return isIdle(arguments, shape, table.extent(at), indices)
                ? null
                : IndexedWork.of(action, shape, used, own, at, indices, aligned);
    }

    /** Adds through a view: to the one slice of a table that has an axis more. */
    public void accumulate(Operand target, Expression values) {
        Arguments arguments = new Arguments(() -> "accumulate " + values.describe() + " into " + target.describe());
        try (Temporaries temporaries = new Temporaries(threads, settings)) {
            Operand terms = checked(arguments, Action.ADD, target.shape(), target, temporaries.stored(values));
            if (target.size() > 0) {
                Operand table = target.squeeze().unsqueeze(0);
                long[] extents = table.shape().toArray();
                Operand stream = terms.broadcast(target.shape()).reshape(extents);
                Operand zero = ZERO.reshape(Extents.ones(extents.length));
                write(
                        arguments,
                        IndexedWork.of(Action.ADD, table.shape(), table, extents, 0, zero, stream),
                        temporaries);
            }
        }
    }

    /** Checks the target, and returns the stream with the rank of the shape. As in NumPy, spare leading 1s are dropped. */
    private static Operand checked(Arguments arguments, Action action, Shape shape, Operand table, Operand stream) {
        if (action != Action.TAKE && table.dtype() != stream.dtype()) {
            throw arguments.refuse("the element types differ; cast one first");
        }
        if (Conversions.dropsImaginary(table.dtype(), stream.dtype())) {
            throw arguments.refuse(Conversions.DROPS_IMAGINARY);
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

    private void take(Arguments arguments, Expression source, @Nullable IndexedWork work, Temporaries temporaries) {
        if (work != null) {
            new IndexedRun(arguments, work, threads, settings, temporaries).take(source);
        }
    }

    private void write(Arguments arguments, @Nullable IndexedWork work, Temporaries temporaries) {
        if (work != null) {
            new IndexedRun(arguments, work, threads, settings, temporaries).write();
        }
    }

    private static Arguments named(
            Action action, String form, Viewable<?> table, int axis, Expression indices, @Nullable Viewable<?> stream) {
        Arguments arguments =
                new Arguments(() -> action.name().toLowerCase(Locale.ROOT) + form + " on axis " + axis + " of "
                        + table.describe() + " with indices " + indices.describe()
                        + (stream == null
                                ? ""
                                : (action == Action.TAKE ? " and target " : " and values ") + stream.describe()));
        DType dtype = indices.dtype();
        if (dtype == DType.BOOL || Conversions.isFloat(Conversions.partOf(dtype))) {
            throw arguments.refuse("indices must be integers");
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
