package dev.weft.memory.kernel.index;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The template of a row of vectors: a copy of a fixed length, or a sum of any. The casts to {@code vectorType()} tell the
 * JIT each vector's class. JDK 27 otherwise boxes vectors, once kernels of several species have run.
 */
final class VectorRow implements Row {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final VectorShape SHAPE = VectorShape.forBitSize(KEY.vectorBits());
    private static final boolean TAKES = KEY.action() == Action.TAKE;
    private static final Class<? extends MemorySegment> SOURCE = TAKES ? KEY.table() : KEY.stream();
    private static final Class<? extends MemorySegment> TARGET = TAKES ? KEY.stream() : KEY.table();
    private static final VectorSpecies<?> IN = SHAPE.withLanes(SegmentKinds.lanes(SOURCE));
    private static final VectorSpecies<?> OUT = SHAPE.withLanes(SegmentKinds.lanes(TARGET));
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final int STEP = KEY.vectorBits() / Byte.SIZE;
    private static final int FIXED = KEY.bytes();
    private static final DType LANE = KEY.lanes().dtype();

    @SuppressWarnings("unchecked") // The lane type is a constant of each copy.
    private static final VectorSpecies<Object> TERMS = (VectorSpecies<Object>)
            SHAPE.withLanes(SegmentKinds.lanes(SegmentKinds.array(LANE, 0).getClass()));

    private static final Row TAIL = (FIXED % STEP == 0 ? KEY.withoutVectors() : KEY.withBytes(FIXED % STEP)).build();

    @Override
    public void apply(MemorySegment table, long tableAt, MemorySegment stream, long streamAt, int bytes) {
        MemorySegment indexed = KEY.table().cast(table);
        MemorySegment dense = KEY.stream().cast(stream);
        int length = FIXED == ANY ? bytes : FIXED;
        int whole = length & -STEP;
        for (int k = 0; k < whole; k += STEP) {
            if (TAKES) {
                copy(indexed, tableAt + k, dense, streamAt + k);
            } else if (KEY.action() == Action.PUT) {
                copy(dense, streamAt + k, indexed, tableAt + k);
            } else if (LANE == DType.BFLOAT16) {
                addBfloat16(dense, streamAt + k, indexed, tableAt + k);
            } else {
                add(dense, streamAt + k, indexed, tableAt + k);
            }
        }
        if (whole < length) {
            TAIL.apply(indexed, tableAt + whole, dense, streamAt + whole, length - whole);
        }
    }

    private static void copy(MemorySegment source, long from, MemorySegment target, long to) {
        Vector<?> read = IN.vectorType().cast(IN.fromMemorySegment(SOURCE.cast(source), from, ORDER));
        OUT.vectorType().cast(read.reinterpretShape(OUT, 0)).intoMemorySegment(TARGET.cast(target), to, ORDER);
    }

    private static void add(MemorySegment source, long from, MemorySegment target, long to) {
        MemorySegment sums = TARGET.cast(target);
        Vector<?> old = OUT.vectorType().cast(OUT.fromMemorySegment(sums, to, ORDER));
        Vector<?> read = IN.vectorType().cast(IN.fromMemorySegment(SOURCE.cast(source), from, ORDER));
        Vector<Object> a = TERMS.vectorType().cast(old.reinterpretShape(TERMS, 0));
        Vector<Object> b = TERMS.vectorType().cast(read.reinterpretShape(TERMS, 0));
        Vector<Object> sum = TERMS.vectorType().cast(a.lanewise(ADD, b));
        OUT.vectorType().cast(sum.reinterpretShape(OUT, 0)).intoMemorySegment(sums, to, ORDER);
    }

    /** Adds the two halves of each int apart. The low bits of such a sum's NaN are 0, so rounding leaves it a NaN. */
    private static void addBfloat16(MemorySegment source, long from, MemorySegment target, long to) {
        MemorySegment sums = TARGET.cast(target);
        IntVector a = OUT.fromMemorySegment(sums, to, ORDER).reinterpretAsInts();
        IntVector b = IN.fromMemorySegment(SOURCE.cast(source), from, ORDER).reinterpretAsInts();
        IntVector low = a.lanewise(LSHL, 16)
                .reinterpretAsFloats()
                .add(b.lanewise(LSHL, 16).reinterpretAsFloats())
                .reinterpretAsInts();
        IntVector high = a.and(0xFFFF0000)
                .reinterpretAsFloats()
                .add(b.and(0xFFFF0000).reinterpretAsFloats())
                .reinterpretAsInts();
        low = low.add(low.lanewise(LSHR, 16).and(1)).add(0x7FFF).lanewise(LSHR, 16);
        high = high.add(high.lanewise(LSHR, 16).and(1)).add(0x7FFF).and(0xFFFF0000);
        OUT.vectorType().cast(low.or(high).reinterpretShape(OUT, 0)).intoMemorySegment(sums, to, ORDER);
    }
}
