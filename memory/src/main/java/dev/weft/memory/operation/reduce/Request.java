package dev.weft.memory.operation.reduce;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.Copy;
import dev.weft.memory.operation.Temporaries;
import dev.weft.views.Shape;
import java.util.Arrays;

/** A statistic of a source over some axes, with its checks. */
public final class Request {
    private final Statistic statistic;
    private final Expression source;
    private final Arguments arguments;
    private final AxisSet reduced;

    public Request(Statistic statistic, Expression source, int[] axes) {
        this.statistic = statistic;
        this.source = source;
        this.arguments =
                new Arguments(() -> statistic + " of " + source.describe() + " over axes " + Arrays.toString(axes));
        if (source.dtype().isComplex() && statistic != Statistic.SUM && statistic != Statistic.MEAN) {
            throw arguments.refuse(
                    statistic.picks()
                            ? "complex numbers have no order"
                            : "it needs real numbers; take real() or imaginary() first");
        }
        AxisSet set = AxisSet.NONE;
        for (int named : axes) {
            int axis = arguments.axis(source.shape(), named);
            if (set.has(axis)) {
                throw arguments.refuse("axis " + axis + " is named twice");
            }
            if (source.extent(axis) == 0 && statistic.picks()) {
                throw arguments.refuse("axis " + axis + " is empty, and there is no " + statistic + " of no elements");
            }
            set = set.with(axis);
        }
        this.reduced = set;
        Arguments.requireAccessible(source);
    }

    /** The type of a new result. */
    public DType dtype() {
        return statistic.resultOf(source.dtype());
    }

    /** The shape of a result, with an extent of 1 for each reduced axis or without them. */
    public Shape shape(boolean keepsAxes) {
        return keepsAxes ? reduced.collapsedIn(source.shape()) : reduced.removedFrom(source.shape());
    }

    /** A variance divides by the count of the elements less the correction. */
    public void into(Operand target, boolean skipsNaN, double correction, Threads threads, Settings settings) {
        if (!target.shape().equals(shape(false)) && !target.shape().equals(shape(true))) {
            throw arguments.refuse("the target is " + target.describe() + ", and must have the shape " + shape(false)
                    + " or " + shape(true));
        }
        if (source.dtype().isComplex() && !target.dtype().isComplex()) {
            throw arguments.refuse("the target is " + target.describe() + ", and must have a complex type");
        }
        if (source.dtype().isComplex() && skipsNaN) {
            throw arguments.refuse("only real numbers can skip NaN; take real() or imaginary() first");
        }
        arguments.requireWritable(target);
        if (target.size() == 0) {
            return;
        }
        try (Temporaries temporaries = new Temporaries(threads, settings)) {
            Statistics statistics =
                    new Statistics(arguments, reduced, skipsNaN, correction, threads, settings, temporaries);
            if (!target.dtype().isComplex()) {
                statistics.write(statistic, source, target);
            } else if (source.overlaps(target)) {
                temporaries.writeThrough(target, held -> writeParts(statistics, held, threads, settings));
            } else {
                writeParts(statistics, target, threads, settings);
            }
        }
    }

    /** The real and the imaginary parts of a result are two results. */
    private void writeParts(Statistics statistics, Operand target, Threads threads, Settings settings) {
        if (source.dtype().isComplex()) {
            statistics.write(statistic, Expression.of(source.leader().real()), target.real());
            statistics.write(statistic, Expression.of(source.leader().imaginary()), target.imaginary());
        } else {
            statistics.write(statistic, source, target.real());
            Copy.fill(0, target.imaginary(), threads, settings);
        }
    }
}
