package dev.weft.memory.indexed;

import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The template of a row of vectors: a copy of a fixed length, or a sum of any. */
final class VectorRow implements Row {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final VectorSpecies<Byte> BYTES =
            VectorShape.forBitSize(KEY.vectorBits()).withLanes(byte.class);
    private static final VectorSpecies<Integer> INTS = BYTES.withLanes(int.class);
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final int STEP = BYTES.length();
    private static final int FIXED = KEY.bytes();
    private static final DType LANE = KEY.lanes().dtype();
    private static final Row TAIL = Row.of(FIXED % STEP == 0 ? KEY.withoutVectors() : KEY.withBytes(FIXED % STEP));

    @Override
    public void apply(MemorySegment table, long tableAt, MemorySegment stream, long streamAt, int bytes) {
        MemorySegment indexed = KEY.table().cast(table);
        MemorySegment dense = KEY.stream().cast(stream);
        int length = FIXED == ANY ? bytes : FIXED;
        int whole = length & -STEP;
        for (int k = 0; k < whole; k += STEP) {
            if (KEY.action() == Action.TAKE) {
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
        ByteVector.fromMemorySegment(BYTES, source, from, ORDER).intoMemorySegment(target, to, ORDER);
    }

    private static void add(MemorySegment source, long from, MemorySegment target, long to) {
        ByteVector a = ByteVector.fromMemorySegment(BYTES, target, to, ORDER);
        ByteVector b = ByteVector.fromMemorySegment(BYTES, source, from, ORDER);
        if (LANE == DType.FLOAT32) {
            a.reinterpretAsFloats().add(b.reinterpretAsFloats()).intoMemorySegment(target, to, ORDER);
        } else if (LANE == DType.FLOAT64) {
            a.reinterpretAsDoubles().add(b.reinterpretAsDoubles()).intoMemorySegment(target, to, ORDER);
        } else if (LANE == DType.INT64) {
            a.reinterpretAsLongs().add(b.reinterpretAsLongs()).intoMemorySegment(target, to, ORDER);
        } else if (LANE == DType.INT32) {
            a.reinterpretAsInts().add(b.reinterpretAsInts()).intoMemorySegment(target, to, ORDER);
        } else if (LANE == DType.INT16) {
            a.reinterpretAsShorts().add(b.reinterpretAsShorts()).intoMemorySegment(target, to, ORDER);
        } else {
            a.add(b).intoMemorySegment(target, to, ORDER);
        }
    }

    /** Adds the two halves of each int apart. The low bits of such a sum's NaN are 0, so rounding leaves it a NaN. */
    private static void addBfloat16(MemorySegment source, long from, MemorySegment target, long to) {
        IntVector a = IntVector.fromMemorySegment(INTS, target, to, ORDER);
        IntVector b = IntVector.fromMemorySegment(INTS, source, from, ORDER);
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
        low.or(high).intoMemorySegment(target, to, ORDER);
    }
}
