package dev.weft.memory.operation.reduce;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.kernel.fold.Operator;
import java.util.Locale;

/** What a caller can ask of a reduction, and the operator that does most of it. */
public enum Statistic {
    SUM(Operator.SUM),
    MEAN(Operator.SUM),
    VARIANCE(Operator.SUM),
    MIN(Operator.MIN),
    MAX(Operator.MAX),
    ALL(Operator.MIN),
    ANY(Operator.MAX),
    ARGMIN(Operator.ARGMIN),
    ARGMAX(Operator.ARGMAX);

    final Operator operator;

    Statistic(Operator operator) {
        this.operator = operator;
    }

    /** The type of a new result. */
    public DType resultOf(DType source) {
        if (this == ALL || this == ANY) {
            return DType.BOOL;
        }
        if (source.isComplex()) {
            return source;
        }
        return (this == MEAN || this == VARIANCE) && !Conversions.isFloat(source)
                ? DType.FLOAT64
                : operator.resultOf(source);
    }

    /** Whether it picks one of the elements, so that there must be some. */
    boolean picks() {
        return operator != Operator.SUM && this != ALL && this != ANY;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
