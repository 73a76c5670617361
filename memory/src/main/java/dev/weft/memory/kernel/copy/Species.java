package dev.weft.memory.kernel.copy;

import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;

/** The type of a vector, stated without the incubator module. */
record Species(Lane lane, int count) {
    enum Lane {
        BYTE(1, "Byte"),
        SHORT(2, "Short"),
        INT(4, "Int"),
        LONG(8, "Long"),
        FLOAT(4, "Float"),
        DOUBLE(8, "Double");

        final int bytes;
        final String title;

        Lane(int bytes, String title) {
            this.bytes = bytes;
            this.title = title;
        }

        static Lane integer(int bytes) {
            return values()[Integer.numberOfTrailingZeros(bytes)];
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

    static Species of(Lane lane, int bits) {
        return new Species(lane, bits / Byte.SIZE / lane.bytes);
    }

    /** The lanes in which x86 permutes elements of this width with one instruction, if it can at all. */
    static Species forShuffling(int width, int bits) {
        return of(width >= 4 ? Lane.INT : width == 2 && bits > 128 ? Lane.SHORT : Lane.BYTE, bits);
    }

    Species with(Lane changed) {
        return new Species(changed, count);
    }

    int byteSize() {
        return lane.bytes * count;
    }

    int bits() {
        return byteSize() * Byte.SIZE;
    }

    /** The class of these vectors, such as {@code IntVector}. */
    ClassDesc vectorClass() {
        return ClassDesc.of("jdk.incubator.vector", lane.title + "Vector");
    }
}
