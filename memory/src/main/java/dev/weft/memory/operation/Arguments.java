package dev.weft.memory.operation;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.weft.memory.execution.Computed;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Expression;
import dev.weft.views.Shape;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.Layers;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The checks that operations share. The name of the call, which lists its operands, is only built for an error. */
public record Arguments(Supplier<String> name) {
    public IllegalArgumentException refuse(String cause) {
        return new IllegalArgumentException(name.get() + ": " + cause);
    }

    /** The axis counted from the first. */
    public int axis(Shape shape, int axis) {
        int rank = shape.rank();
        if (axis < -rank || axis >= rank) {
            throw refuse("axis " + axis + " is outside rank " + rank);
        }
        return axis < 0 ? axis + rank : axis;
    }

    /** The shape of a result. If it is past the limits of a shape, the refusal names the call. */
    public Shape shape(long[] extents) {
        try {
            return Shape.of(extents);
        } catch (IllegalArgumentException e) {
            throw refuse(String.valueOf(e.getMessage()));
        }
    }

    /** Throws the JDK's own exception if the arena is closed, or belongs to another thread. */
    public static void requireAccessible(Operand operand) {
        Computed computed = operand.computed();
        if (computed != null) {
            for (Operand input : computed.inputs()) {
                requireAccessible(input);
            }
        }
        MemorySegment segment = operand.segment();
        if (segment.byteSize() > 0 && !(segment.scope().isAlive() && segment.isAccessibleBy(Thread.currentThread()))) {
            segment.get(JAVA_BYTE, 0);
        }
    }

    /** The same for each leaf. */
    public static void requireAccessible(Expression source) {
        for (int k = 0; k < source.leaves().size(); k++) {
            requireAccessible(source.leaves().get(k));
        }
    }

    /** For a target whose elements are overwritten. */
    public void requireWritable(Operand target) {
        requireWritable(target, false);
    }

    /** Only sums may go to a target that repeats elements. */
    public void requireWritable(Operand target, boolean mayRepeat) {
        String obstacle = whyUnwritable(target, mayRepeat);
        if (obstacle != null) {
            throw refuse(obstacle);
        }
        requireAccessible(target);
    }

    /** The same test for a small copy, which must not allocate the name of its call. Null if all is well. */
    public static @Nullable String whyUnwritable(Operand target, boolean mayRepeat) {
        if (target.segment().isReadOnly()) {
            return "the target is read-only";
        }
        boolean repeats = !mayRepeat && Layers.of(target.layout()).aliasing() == Aliasing.CERTAIN;
        return repeats ? "the target repeats elements, through a broadcast, windows or a pad" : null;
    }
}
