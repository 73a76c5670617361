package dev.weft.bench.workload;

import com.google.gson.JsonElement;
import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Reduction;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The work of a {@code compute}: a term over some inputs, and perhaps a reduction of it. */
public final class Computation {
    /** The type and the shape of a dense tensor. */
    record Dense(DType dtype, Shape shape) {
        long bytes() {
            return shape.size() * dtype.byteSize();
        }

        /** Has this type and shape in the memory of one element. */
        private Tensor standIn() {
            return Tensor.wrap(MemorySegment.ofArray(new long[2]), dtype, Shape.of())
                    .broadcast(shape.toArray());
        }
    }

    final List<Dense> inputs;
    final Dense output;
    private final Term term;
    private final @Nullable Reducer reducer;
    private final int[] reduced;
    private final int[] kept;

    /** Builds the formula once, to refuse bad shapes and types before any memory is taken. */
    Computation(JsonElement described, JsonElement expression) {
        inputs = Json.list(described).stream().map(Computation::input).toList();
        if (inputs.isEmpty()) {
            throw new IllegalArgumentException("a compute needs an input");
        }
        List<JsonElement> root = Json.list(expression);
        reducer = Json.find(Steps.name(root), Reducer.values()).orElse(null);
        if (reducer != null && root.size() != 3) {
            throw new IllegalArgumentException("a reduction takes an operand and a list of axes");
        }
        term = Term.parse(reducer == null ? expression : root.get(1), inputs.size());
        Formula formula = term.build(inputs.stream().map(Dense::standIn).toList());
        int[] axes = reducer == null ? new int[0] : axes(root.get(2), formula.shape());
        reduced = axes;
        kept = IntStream.range(0, formula.rank())
                .filter(axis -> Arrays.binarySearch(axes, axis) < 0)
                .toArray();
        output = new Dense(
                reducer == null ? formula.dtype() : reducer.dtype(formula.dtype()),
                Shape.of(Arrays.stream(kept).mapToLong(formula::extent).toArray()));
    }

    private static Dense input(JsonElement json) {
        DType dtype = Json.choice(Json.field(json, "dtype"), DType.values());
        if (dtype.isComplex()) {
            throw new IllegalArgumentException("a compute takes real inputs, not " + dtype);
        }
        return new Dense(dtype, Shape.of(Json.integers(Json.field(json, "shape"))));
    }

    private static int[] axes(JsonElement json, Shape shape) {
        int[] axes = Json.list(json).stream()
                .mapToInt(axis -> Json.axis(axis, shape))
                .sorted()
                .toArray();
        if (Arrays.stream(axes).distinct().count() < axes.length) {
            throw new IllegalArgumentException("the axes " + json + " name one twice");
        }
        return axes;
    }

    /** Input k starts k numbers into the noise, so that no two are alike. */
    List<Tensor> make(Operands operands) {
        return IntStream.range(0, inputs.size())
                .mapToObj(k ->
                        operands.elements(inputs.get(k).dtype(), inputs.get(k).shape(), k))
                .toList();
    }

    /** The timed work. */
    void run(List<Tensor> given, Tensor target, Threads threads) {
        Formula formula = term.build(given);
        if (reducer == null) {
            formula.copyTo(target, threads);
        } else {
            reducer.write(Reduction.of(formula, reduced).threads(threads), target);
        }
    }

    void check(Runnable call, List<Tensor> given, Tensor target) {
        Plain plain = Plain.of(term, given);
        int[] order =
                IntStream.concat(Arrays.stream(kept), Arrays.stream(reduced)).toArray();
        Checks.compute(
                call,
                reducer == null ? plain : plain.reduced(reducer, order, output.shape()),
                plain.shape().size() / Math.max(target.size(), 1),
                target);
    }
}
