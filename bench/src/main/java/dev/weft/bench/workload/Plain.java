package dev.weft.bench.workload;

import static dev.weft.memory.DType.BOOL;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT64;
import static dev.weft.memory.DType.UINT64;
import static dev.weft.memory.element.Conversions.bitsOf;
import static dev.weft.memory.element.Conversions.convert;
import static dev.weft.memory.element.Conversions.isFloat;

import com.google.gson.JsonElement;
import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Tensor;
import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Numbers;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/**
 * The plain evaluation of a term, an element at a time. It asks the formula for types and shapes, and never for values.
 *
 * @param bits those of the element at a row-major index
 * @param inexact whether another right evaluation may differ in the last bits
 */
record Plain(DType dtype, Shape shape, LongUnaryOperator bits, boolean inexact) {

    static Plain of(Term term, List<Tensor> inputs) {
        Formula formula = term.build(inputs);
        return switch (term) {
            case Term.Literal(Number value) ->
                new Plain(formula.dtype(), Shape.of(), _ -> Numbers.bitsOf(value, formula.dtype()), false);
            case Term.Input(int number) -> stored(inputs.get(number).segment(), formula.dtype(), formula.shape());
            case Term.View view ->
                of(view.operand(), inputs).through(view.steps()).as(formula.dtype());
            case Term.Cast(Term operand, DType to) -> of(operand, inputs).as(to);
            case Term.Where where -> where(where, inputs, formula.dtype(), formula.shape());
            case Term.Call call -> call(call, inputs, formula.dtype(), formula.shape());
        };
    }

    static Plain stored(MemorySegment dense, DType dtype, Shape shape) {
        int width = dtype.byteSize();
        return new Plain(dtype, shape, index -> Bits.load(dense, index * width, width), false);
    }

    static double real(long bits, DType dtype) {
        return Double.longBitsToDouble(convert(bits, dtype, FLOAT64));
    }

    long at(long index) {
        return bits.applyAsLong(index);
    }

    double realAt(long index) {
        return real(at(index), dtype);
    }

    /** Reduces the last axes of this order, and leaves that shape. */
    Plain reduced(Reducer reducer, int[] order, Shape left) {
        Plain lines = through(Layout.rowMajor(shape).permute(order));
        long length = shape.size() / Math.max(left.size(), 1);
        LongUnaryOperator result = line -> reducer.onLine(
                LongStream.range(line * length, (line + 1) * length)
                        .map(lines.bits)
                        .toArray(),
                dtype);
        return new Plain(reducer.dtype(dtype), left, result, inexact || reducer.isInexact(dtype));
    }

    private static Plain where(Term.Where where, List<Tensor> inputs, DType dtype, Shape shape) {
        Plain condition = of(where.condition(), inputs).as(BOOL).broadcast(shape);
        Plain chosen = of(where.chosen(), inputs).as(dtype).broadcast(shape);
        Plain otherwise = of(where.otherwise(), inputs).as(dtype).broadcast(shape);
        return new Plain(
                dtype,
                shape,
                index -> (condition.at(index) != 0 ? chosen : otherwise).at(index),
                condition.inexact || chosen.inexact || otherwise.inexact);
    }

    private static Plain call(Term.Call call, List<Tensor> inputs, DType dtype, Shape shape) {
        Operator operator =
                call.operator() == Operator.INVERT && dtype == BOOL ? Operator.LOGICAL_NOT : call.operator();
        DType common = dtype == BOOL ? compared(call.operands(), inputs) : dtype;
        DType wide = isFloat(common) ? FLOAT64 : INT64;
        List<Plain> operands = call.operands().stream()
                .map(operand -> of(operand, inputs).as(common).as(wide).broadcast(shape))
                .toList();
        LongUnaryOperator bits = index -> {
            long x = operands.getFirst().at(index);
            long y = operands.size() == 1 ? x : operands.getLast().at(index);
            return wide == INT64
                    ? convert(operator.onIntegers(x, y, common == UINT64), INT64, dtype)
                    : bitsOf(operator.onFloats(real(x, wide), real(y, wide)), dtype);
        };
        return new Plain(
                dtype, shape, bits, operator.isInexact() || operands.stream().anyMatch(Plain::inexact));
    }

    /** The type in which the operands of a test meet. A number beside a narrower float is rounded to float32. */
    private static DType compared(List<Term> operands, List<Tensor> inputs) {
        List<DType> all =
                operands.stream().map(term -> term.build(inputs).dtype()).toList();
        if (all.stream().noneMatch(dtype -> isFloat(dtype))) {
            return all.contains(UINT64) ? UINT64 : INT64;
        }
        List<DType> typed = operands.stream()
                .filter(term -> !(term instanceof Term.Literal))
                .map(term -> term.build(inputs).dtype())
                .toList();
        boolean narrow = typed.stream().anyMatch(dtype -> isFloat(dtype))
                && typed.stream().noneMatch(List.of(FLOAT64, INT64, UINT64)::contains);
        return narrow ? FLOAT32 : FLOAT64;
    }

    private Plain as(DType to) {
        return to == dtype ? this : new Plain(to, shape, index -> convert(at(index), dtype, to), inexact);
    }

    private Plain broadcast(Shape to) {
        if (shape.size() == 1) {
            long only = at(0);
            return new Plain(dtype, to, _ -> only, inexact);
        }
        return to.equals(shape) ? this : through(Layout.rowMajor(shape).broadcast(to.toArray()));
    }

    private Plain through(List<JsonElement> steps) {
        return through(Steps.<Layout>parse(steps, Map.of()).apply(Layout.rowMajor(shape)));
    }

    private Plain through(Layout layout) {
        LongUnaryOperator viewed = index -> {
            long element = Checks.elementAt(layout, index);
            return element == Checks.MASKED
                    ? Numbers.bitsOf(layout.fillAt(Checks.position(layout, index)), dtype)
                    : at(element);
        };
        return new Plain(dtype, layout.shape(), viewed, inexact);
    }
}
