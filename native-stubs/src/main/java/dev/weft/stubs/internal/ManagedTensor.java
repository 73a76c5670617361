package dev.weft.stubs.internal;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.weft.memory.DType;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import org.jspecify.annotations.Nullable;

/** DLPack's two structures, the {@code DLTensor} that both hold, and the codes in that. */
public enum ManagedTensor {
    /** {@code DLManagedTensorVersioned}. */
    VERSIONED(Layouts.VERSIONED),
    /** {@code DLManagedTensor}, from before version 1. It has no flags. */
    UNVERSIONED(Layouts.UNVERSIONED);

    private static final class Layouts {
        static final StructLayout TENSOR = MemoryLayout.structLayout(
                        ADDRESS.withName("data"),
                        JAVA_INT.withName("device_type"),
                        JAVA_INT.withName("device_id"),
                        JAVA_INT.withName("ndim"),
                        JAVA_BYTE.withName("code"),
                        JAVA_BYTE.withName("bits"),
                        JAVA_SHORT.withName("lanes"),
                        ADDRESS.withName("shape"),
                        ADDRESS.withName("strides"),
                        JAVA_LONG.withName("byte_offset"))
                .withName("dl_tensor");

        static final StructLayout VERSIONED = MemoryLayout.structLayout(
                JAVA_INT.withName("major"),
                JAVA_INT.withName("minor"),
                ADDRESS.withName("manager_ctx"),
                ADDRESS.withName("deleter"),
                JAVA_LONG.withName("flags"),
                TENSOR);

        static final StructLayout UNVERSIONED =
                MemoryLayout.structLayout(TENSOR, ADDRESS.withName("manager_ctx"), ADDRESS.withName("deleter"));
    }

    // In the versioned structure.
    static final long MAJOR = offset(Layouts.VERSIONED, "major");
    static final long MINOR = offset(Layouts.VERSIONED, "minor");
    static final long FLAGS = offset(Layouts.VERSIONED, "flags");

    // In the DLTensor.
    static final long DATA = offset(Layouts.TENSOR, "data");
    static final long DEVICE_TYPE = offset(Layouts.TENSOR, "device_type");
    static final long NDIM = offset(Layouts.TENSOR, "ndim");
    static final long CODE = offset(Layouts.TENSOR, "code");
    static final long BITS = offset(Layouts.TENSOR, "bits");
    static final long LANES = offset(Layouts.TENSOR, "lanes");
    static final long SHAPE = offset(Layouts.TENSOR, "shape");
    static final long STRIDES = offset(Layouts.TENSOR, "strides");
    static final long BYTE_OFFSET = offset(Layouts.TENSOR, "byte_offset");

    static final FunctionDescriptor DELETER_SIGNATURE = FunctionDescriptor.ofVoid(ADDRESS);

    static final int MAJOR_VERSION = 1;
    /** The first with codes for float8. */
    static final int MINOR_VERSION = 1;

    static final long READ_ONLY = 1;

    static final int CPU = 1;
    static final int CUDA_HOST = 3;
    static final int ROCM_HOST = 11;

    final long byteSize;
    final long deleter;
    private final long tensor;

    ManagedTensor(StructLayout layout) {
        byteSize = layout.byteSize();
        deleter = offset(layout, "deleter");
        tensor = offset(layout, "dl_tensor");
    }

    /**
     * The structure at an address. Where the versioned one has its deleter, the other has its rank and its element
     * type. Its count of lanes, at least 1, lies in the top 16 bits there, which are 0 in a function's address.
     */
    static ManagedTensor at(MemorySegment pointer) {
        long word = pointer.reinterpret(UNVERSIONED.byteSize).get(JAVA_LONG, VERSIONED.deleter);
        return word >>> (Long.SIZE - Short.SIZE) == 0 ? VERSIONED : UNVERSIONED;
    }

    /** The {@code DLTensor} in such a structure. */
    MemorySegment tensorOf(MemorySegment managed) {
        return managed.asSlice(tensor, Layouts.TENSOR);
    }

    static int codeOf(DType dtype) {
        return switch (dtype) {
            case INT8, INT16, INT32, INT64 -> 0;
            case UINT8, UINT16, UINT32, UINT64 -> 1;
            case FLOAT16, FLOAT32, FLOAT64 -> 2;
            case BFLOAT16 -> 4;
            case COMPLEX64, COMPLEX128 -> 5;
            case BOOL -> 6;
            case FLOAT8_E4M3FN -> 10;
            case FLOAT8_E5M2 -> 12;
        };
    }

    static @Nullable DType typeOf(int code, int bits) {
        for (DType dtype : DType.values()) {
            if (codeOf(dtype) == code && dtype.byteSize() * Byte.SIZE == bits) {
                return dtype;
            }
        }
        return null;
    }

    private static long offset(StructLayout layout, String field) {
        return layout.byteOffset(groupElement(field));
    }
}
