package dev.weft.memory.kernel.vector;

import dev.weft.memory.DType;
import dev.weft.memory.machine.Vectors;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;

/** The type of a vector, stated without the incubator module. */
public record Species(Lane lane, int count) {
    public enum Lane {
        BYTE(1, "Byte"),
        SHORT(2, "Short"),
        INT(4, "Int"),
        LONG(8, "Long"),
        FLOAT(4, "Float"),
        DOUBLE(8, "Double");

        public final int bytes;
        final String title;

        Lane(int bytes, String title) {
            this.bytes = bytes;
            this.title = title;
        }

        public static Lane integer(int bytes) {
            return values()[Integer.numberOfTrailingZeros(bytes)];
        }

        /** The lanes that hold a real type, as its bits if Java lacks it. */
        public static Lane of(DType dtype) {
            return dtype == DType.FLOAT32 ? FLOAT : dtype == DType.FLOAT64 ? DOUBLE : integer(dtype.byteSize());
        }

        ClassDesc primitive() {
            return switch (this) {
                case BYTE -> ConstantDescs.CD_byte;
                case SHORT -> ConstantDescs.CD_short;
                case INT -> ConstantDescs.CD_int;
                case LONG -> ConstantDescs.CD_long;
                case FLOAT -> ConstantDescs.CD_float;
                case DOUBLE -> ConstantDescs.CD_double;
            };
        }
    }

    public static Species of(Lane lane, int bits) {
        return new Species(lane, bits / Byte.SIZE / lane.bytes);
    }

    /** The lanes in which the CPU permutes elements of this width with one instruction, if it can at all. */
    public static Species forShuffling(int width, int bits) {
        if (Vectors.PERMUTES_BYTES_ALONE && bits <= Vectors.NARROWEST) {
            return of(Lane.BYTE, bits);
        }
        return of(width >= 4 ? Lane.INT : width == 2 && bits > 128 ? Lane.SHORT : Lane.BYTE, bits);
    }

    public Species with(Lane changed) {
        return new Species(changed, count);
    }

    public int byteSize() {
        return lane.bytes * count;
    }

    public int bits() {
        return byteSize() * Byte.SIZE;
    }

    ClassDesc arrayClass() {
        return lane.primitive().arrayType();
    }

    /** The class of these vectors, such as {@code IntVector}. */
    ClassDesc vectorClass() {
        return ClassDesc.of("jdk.incubator.vector", lane.title + "Vector");
    }
}
