package dev.weft.memory;

import static dev.weft.memory.PlainFormula.TYPES;

import dev.weft.memory.element.Conversions;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded random formulas, over leaves that are rich in special values. */
final class FormulaSamples {
    static final List<String> UNARY =
            List.of("negative abs sqrt exp log tanh rint floor ceil isnan invert logical_not".split(" "));
    static final List<String> BINARY = List.of(("add subtract multiply divide minimum maximum bitwise_and bitwise_or"
                    + " bitwise_xor left_shift right_shift less less_equal greater greater_equal equal not_equal"
                    + " logical_and logical_or logical_xor")
            .split(" "));

    private static final int ARITHMETIC = BINARY.indexOf("less");

    private static final double[] SPECIAL = {
        0,
        0.5,
        1,
        1.5,
        2.5,
        7,
        8,
        16,
        31,
        32,
        63,
        64,
        127,
        128,
        255,
        256,
        448,
        464,
        65504,
        65520,
        0x1p23,
        0x1p24,
        0x1p31,
        0x1p32,
        0x1p52,
        0x1p53,
        0x1p63,
        0x1p64,
        Float.MIN_VALUE,
        Float.MIN_NORMAL,
        Float.MAX_VALUE,
        Double.MAX_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NaN
    };

    private final Samples samples;
    private final SplittableRandom random;

    FormulaSamples(Samples samples) {
        this.samples = samples;
        this.random = samples.random();
    }

    /** Any bits, a small number, or a special value or its neighbour. */
    long element(DType dtype) {
        double special = SPECIAL[random.nextInt(SPECIAL.length)] * (random.nextBoolean() ? 1 : -1);
        long bits = switch (random.nextInt(5)) {
            case 0 -> random.nextLong();
            case 1 -> Conversions.bitsOf(special, dtype);
            case 2 -> Conversions.bitsOf(special, dtype) + random.nextInt(-1, 2);
            default -> Conversions.bitsOf(random.nextDouble(-4, 9), dtype);
        };
        return bits & -1L >>> (Long.SIZE - Byte.SIZE * dtype.byteSize());
    }

    /** In any kind of memory and either byte order, and at times as a field of packed structs. */
    Tensor tensor(DType dtype, Layout layout) {
        long count = layout.sourceShape().size();
        Tensor flat = samples.tensor(dtype, Layout.rowMajor(Shape.of(count)), random.nextInt(4) == 0);
        flat = switch (random.nextInt(12)) {
            case 0, 1, 2 -> Samples.inArray(flat);
            case 3 -> Samples.mapped(flat);
            case 4 -> packed(dtype, count);
            default -> flat;
        };
        flat = random.nextInt(6) == 0 ? flat.withOrder(ByteOrder.BIG_ENDIAN) : flat;
        for (long k = 0; k < count; k++) {
            flat.setBits(element(dtype), k);
        }
        return flat.reshape(layout.sourceShape()).view(layout);
    }

    private Tensor packed(DType dtype, long count) {
        ValueLayout value = switch (dtype.byteSize()) {
            case 1 -> ValueLayout.JAVA_BYTE;
            case 2 -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case 4 -> ValueLayout.JAVA_INT_UNALIGNED;
            default -> ValueLayout.JAVA_LONG_UNALIGNED;
        };
        MemoryLayout struct = MemoryLayout.structLayout(ValueLayout.JAVA_BYTE, value.withName("value"));
        MemorySegment memory =
                samples.dense(DType.INT8, count * struct.byteSize()).segment();
        return Structs.field(memory, struct, "value").reinterpret(dtype);
    }

    /** A view that takes a copy. */
    Tensor target(DType dtype, Shape shape) {
        return tensor(dtype, random.nextBoolean() ? Layout.rowMajor(shape) : samples.target(shape));
    }

    /** Of rank 1 or more, and with at most so many elements. */
    PlainFormula formula(long most) {
        List<PlainFormula> parts = new ArrayList<>();
        parts.add(PlainFormula.of(tensor(samples.any(TYPES), samples.source(most))));
        for (int steps = random.nextInt(1, 9); steps > 0; steps--) {
            if (random.nextInt(4) == 0) {
                Layout step = step(parts.getLast().shape());
                if (step.shape().size() <= most && step.shape().rank() <= 6) {
                    parts.replaceAll(part -> part.view(step));
                }
            } else {
                parts.add(operation(parts));
            }
        }
        return parts.getLast();
    }

    private Layout step(Shape shape) {
        Layout identity = Layout.identity(shape);
        long[] sizes = random.longs(shape.rank(), 2, 9).toArray();
        return switch (random.nextInt(8)) {
            case 0 ->
                identity.pad(random.nextInt(shape.rank()), random.nextInt(3), random.nextInt(3), random.nextInt(9));
            case 1 -> identity.tiles(sizes, random.longs(shape.rank(), 0, 2).toArray(), random.nextInt(9));
            case 2 -> identity.transpose().reshape(shape);
            default -> samples.step(identity);
        };
    }

    /** Some operation on the last part, which it does not refuse. */
    private PlainFormula operation(List<PlainFormula> parts) {
        PlainFormula x = parts.getLast();
        PlainFormula y = operand(parts);
        int kind = random.nextInt(10);
        String name = samples.any(kind < 2 ? UNARY : kind < 7 ? BINARY.subList(0, ARITHMETIC) : BINARY);
        if (kind == 8) {
            return x.cast(samples.any(TYPES));
        }
        if (kind == 9) {
            return random.nextBoolean() ? x.where(y, operand(parts)) : y.where(x, operand(parts));
        }
        if (kind < 2) {
            return isRefused(name, x.dtype(), x.dtype()) ? operation(parts) : x.unary(name);
        }
        if (isRefused(name, x.dtype(), y.dtype())) {
            return operation(parts);
        }
        return random.nextBoolean() ? x.binary(name, y) : y.binary(name, x);
    }

    static boolean isRefused(String name, DType x, DType y) {
        DType common = Formula.of(0).cast(x).maximum(Formula.of(0).cast(y)).dtype();
        return (Conversions.isFloat(common) && name.matches("bitwise.*|.*shift|invert"))
                || (common == DType.BOOL && name.matches(".*shift|subtract|negative"));
    }

    /** An earlier part, a number, or a leaf or a small formula that broadcasts to the parts' shape. */
    private PlainFormula operand(List<PlainFormula> parts) {
        DType dtype = random.nextBoolean() ? parts.getLast().dtype() : samples.any(TYPES);
        Shape whole = parts.getLast().shape();
        long[] extents = Arrays.stream(whole.toArray())
                .skip(random.nextInt(whole.rank()))
                .map(extent -> random.nextInt(3) == 0 ? 1 : extent)
                .toArray();
        Shape shape = random.nextBoolean() ? whole : Shape.of(extents);
        return switch (random.nextInt(7)) {
            case 0 -> samples.any(parts);
            case 1 -> {
                double number = Double.longBitsToDouble(element(DType.FLOAT64));
                yield new PlainFormula(
                                Formula.of(number),
                                Tensor.wrap(new double[] {number}).squeeze())
                        .cast(DType.FLOAT64)
                        .cast(dtype);
            }
            case 2 -> operation(List.of(PlainFormula.of(target(dtype, shape))));
            case 3 ->
                operation(List.of(PlainFormula.of(target(dtype, shape))))
                        .view(Layout.identity(shape).pad(-1, 1, 0, 1).narrow(-1, 0, shape.extent(-1)));
            default -> PlainFormula.of(target(dtype, shape));
        };
    }
}
