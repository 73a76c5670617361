package dev.weft.memory.operation.index;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.Temporaries;
import dev.weft.views.Shape;
import java.util.Arrays;
import java.util.function.Consumer;

/** The rules of the operations by mask. Each counts its mask first, so a refusal comes before any write. */
public record ByMask(Threads threads, Settings settings) {
    public long count(Expression mask) {
        checkType(new Arguments(() -> "countNonzero of " + mask.describe()), mask);
        return new CountedMask(mask, 1, Workers.of(threads, settings, mask.work(), mask.leavesAnd()), settings).count();
    }

    /** The shape that a select would fill. */
    public Shape shapeOfSelect(Expression source, Expression mask) {
        Arguments arguments =
                new Arguments(() -> "maskedSelect from " + source.describe() + " with mask " + mask.describe());
        long[] extents = extentsOfSelect(arguments, source, mask);
        extents[0] = count(mask);
        return arguments.shape(extents);
    }

    /** The number of the mask's positions, and then the source's further extents. */
    private static long[] extentsOfSelect(Arguments arguments, Expression source, Expression mask) {
        checkType(arguments, mask);
        long[] all = source.shape().toArray();
        if (mask.rank() > all.length || !mask.shape().equals(Shape.of(Arrays.copyOf(all, mask.rank())))) {
            throw arguments.refuse("the mask needs the shape " + source.shape() + ", or its leading axes");
        }
        long[] extents = new long[1 + all.length - mask.rank()];
        System.arraycopy(all, mask.rank(), extents, 1, extents.length - 1);
        extents[0] = mask.size();
        return extents;
    }

    public long select(Expression source, Expression mask, Operand target) {
        Arguments arguments = new Arguments(() -> "maskedSelect from " + source.describe() + " with mask "
                + mask.describe() + " into " + target.describe());
        long[] extents = extentsOfSelect(arguments, source, mask);
        checkTarget(arguments, source, target);
        if (target.rank() != extents.length
                || !Arrays.equals(target.shape().toArray(), 1, extents.length, extents, 1, extents.length)) {
            throw arguments.refuse(
                    extents.length == 1
                            ? "the target needs rank 1"
                            : "after its first axis, the target needs the extents "
                                    + Shape.of(Arrays.copyOfRange(extents, 1, extents.length)));
        }
        CountedMask counted = counted(source, mask, target, extents.length == 1 ? target.width() : Long.BYTES);
        if (target.extent(0) < counted.count()) {
            String things = extents.length == 1 ? "elements" : "slices";
            throw arguments.refuse("the target is too small for the " + counted.count() + " selected " + things);
        }
        Consumer<Operand> select = extents.length == 1
                ? filled -> counted.pack(source, filled)
                : filled -> takeSlices(source.withExtents(extents), counted, filled);
        Operand filled = target.narrow(0, 0, counted.count());
        if (source.overlaps(filled) || mask.overlaps(filled)) {
            try (Temporaries temporaries = new Temporaries(threads, settings)) {
                temporaries.writeThrough(filled, select);
            }
        } else {
            select.accept(filled);
        }
        return counted.count();
    }

    private void takeSlices(Expression slices, CountedMask counted, Operand target) {
        ByIndex alone = new ByIndex(Threads.one(), settings);
        counted.forEachList((indices, first) ->
                alone.takeSlices(slices, 0, Expression.of(indices), target.narrow(0, first, indices.size())));
    }

    public long assign(Operand target, Expression mask, Expression values) {
        Arguments arguments = new Arguments(() ->
                "maskedAssign " + values.describe() + " with mask " + mask.describe() + " to " + target.describe());
        checkType(arguments, mask);
        if (!mask.shape().equals(target.shape())) {
            throw arguments.refuse("the mask needs the shape " + target.shape());
        }
        checkTarget(arguments, values, target);
        if (values.rank() > 1) {
            throw arguments.refuse("the values need rank 0 or 1");
        }
        try (Temporaries temporaries = new Temporaries(threads, settings)) {
            CountedMask counted = counted(values, temporaries.apartFrom(target, mask), target, target.width());
            long count = counted.count();
            if (values.size() != 1 && values.size() < count) {
                throw arguments.refuse("the values are too few for the " + count + " set positions");
            }
            Expression used = values.size() == 1 ? values.broadcast(count) : values.narrow(0, 0, count);
            counted.unpack(temporaries.apartFrom(target, used), target);
            return count;
        }
    }

    /** What is packed has this width: an element, or the index of a slice. */
    private CountedMask counted(Expression source, Expression mask, Operand target, int width) {
        long byteSize =
                Math.min(Math.max(source.size(), mask.size()), Long.MAX_VALUE / target.width()) * target.width();
        Workers workers = Workers.of(threads, settings, byteSize, source.leavesAnd(mask.leavesAnd(target)));
        return new CountedMask(mask, width, workers.writing(target), settings);
    }

    private static void checkTarget(Arguments arguments, Expression source, Operand target) {
        if (source.dtype() != target.dtype()) {
            throw arguments.refuse("the element types differ; cast one first");
        }
        arguments.requireWritable(target);
    }

    private static void checkType(Arguments arguments, Expression mask) {
        if (mask.dtype() != DType.BOOL && mask.dtype() != DType.INT8 && mask.dtype() != DType.UINT8) {
            throw arguments.refuse("a mask must be bool, int8 or uint8");
        }
    }
}
