package dev.weft.stubs.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.Limits;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The consumer's side of DLPack. */
public final class Imports {
    private Imports() {}

    /** The arena's cleanup calls the deleter or, if it never comes to that, this method does. */
    public static Tensor adopt(MemorySegment pointer, Arena arena) {
        if (!pointer.isNative() || pointer.address() == 0) {
            throw new IllegalArgumentException(
                    "import by DLPack: the pointer is " + (pointer.isNative() ? "null" : "on the heap"));
        }
        ManagedTensor form = ManagedTensor.at(pointer);
        MemorySegment managed = pointer.reinterpret(form.byteSize);
        // The deleter keeps its place in every major version.
        Deleter deleter = new Deleter(managed.get(ADDRESS, form.deleter), managed.address());
        Tensor unowned;
        MemorySegment owned;
        try {
            boolean readOnly = form == ManagedTensor.VERSIONED && (flags(managed) & ManagedTensor.READ_ONLY) != 0;
            unowned = read(form.tensorOf(managed));
            owned = own(readOnly ? unowned.segment().asReadOnly() : unowned.segment(), arena, deleter);
        } catch (RuntimeException | Error e) {
            deleter.call();
            throw e instanceof IllegalArgumentException
                    ? new IllegalArgumentException("import by DLPack: " + e.getMessage(), e)
                    : Downcalls.unchecked(e);
        }
        return Tensor.wrap(owned, unowned.dtype(), unowned.layout());
    }

    private static MemorySegment own(MemorySegment data, Arena arena, Deleter deleter) {
        if (!Foreign.isAutomatic(arena.scope())) {
            return data.reinterpret(arena, _ -> deleter.call());
        }
        long reserved = AutomaticImports.reserve(data.byteSize());
        return data.reinterpret(arena, _ -> {
            AutomaticImports.release(reserved);
            deleter.call();
        });
    }

    /** Checks the version first, since another may have other fields. */
    private static long flags(MemorySegment managed) {
        int major = managed.get(JAVA_INT, ManagedTensor.MAJOR);
        if (major != ManagedTensor.MAJOR_VERSION) {
            throw new IllegalArgumentException("its major version is " + Integer.toUnsignedString(major)
                    + ", and Weft reads only a DLManagedTensorVersioned of version 1");
        }
        return managed.get(JAVA_LONG, ManagedTensor.FLAGS);
    }

    private static Tensor read(MemorySegment tensor) {
        int device = tensor.get(JAVA_INT, ManagedTensor.DEVICE_TYPE);
        if (device != ManagedTensor.CPU && device != ManagedTensor.CUDA_HOST && device != ManagedTensor.ROCM_HOST) {
            throw new IllegalArgumentException("it is on a device of type " + device + "; move it to the CPU first");
        }
        DType dtype = dtype(tensor);
        Shape shape = shape(tensor);
        if (shape.size() == 0) {
            return Tensor.wrap(MemorySegment.NULL, dtype, shape);
        }
        try {
            return place(tensor, dtype, shape);
        } catch (ArithmeticException _) {
            throw new IllegalArgumentException(dtype.toString() + shape + " reaches outside the address space");
        }
    }

    private static DType dtype(MemorySegment tensor) {
        int code = Byte.toUnsignedInt(tensor.get(JAVA_BYTE, ManagedTensor.CODE));
        int bits = Byte.toUnsignedInt(tensor.get(JAVA_BYTE, ManagedTensor.BITS));
        int lanes = Short.toUnsignedInt(tensor.get(JAVA_SHORT, ManagedTensor.LANES));
        DType dtype = ManagedTensor.typeOf(code, bits);
        if (dtype == null) {
            throw new IllegalArgumentException("Weft has no element type of code " + code + " and " + bits + " bits");
        }
        if (lanes != 1) {
            throw new IllegalArgumentException("its elements are " + lanes + " lanes of " + dtype + ", not 1");
        }
        return dtype;
    }

    private static Shape shape(MemorySegment tensor) {
        int rank = tensor.get(JAVA_INT, ManagedTensor.NDIM);
        if (rank < 0 || rank > Limits.MAX_RANK) {
            throw new IllegalArgumentException("rank " + rank + " is outside the limits of 0 and " + Limits.MAX_RANK);
        }
        MemorySegment extents = tensor.get(ADDRESS, ManagedTensor.SHAPE);
        if (rank > 0 && extents.address() == 0) {
            throw new IllegalArgumentException("it has rank " + rank + " and a null shape");
        }
        return Shape.of(longs(extents, rank));
    }

    /** The segment starts at the lowest element, which negative strides put before the first. */
    private static Tensor place(MemorySegment tensor, DType dtype, Shape shape) {
        long data = tensor.get(ADDRESS, ManagedTensor.DATA).address();
        if (data == 0) {
            throw new IllegalArgumentException(dtype.toString() + shape + " has null data");
        }
        Layout layout = Layout.rowMajor(shape);
        ByteRange elements = new ByteRange(0, shape.size());
        MemorySegment listed = tensor.get(ADDRESS, ManagedTensor.STRIDES);
        if (listed.address() != 0) {
            long[] strides = longs(listed, shape.rank());
            elements = new ByteRange(0, 1);
            for (int axis = 0; axis < strides.length; axis++) {
                elements = elements.repeated(shape.extent(axis), strides[axis]);
            }
            layout = Layout.strided(shape, strides, Math.negateExact(elements.first()));
        }
        long byteOffset = tensor.get(JAVA_LONG, ManagedTensor.BYTE_OFFSET);
        long first = Math.addExact(data, byteOffset);
        long start = Math.addExact(first, Math.multiplyExact(elements.first(), dtype.byteSize()));
        long end = Math.addExact(first, Math.multiplyExact(elements.end(), dtype.byteSize()));
        if (byteOffset < 0 || start <= 0) {
            throw new ArithmeticException("an unsigned number wraps around");
        }
        return Tensor.wrap(MemorySegment.ofAddress(start).reinterpret(end - start), dtype, layout);
    }

    private static long[] longs(MemorySegment pointer, int count) {
        return pointer.reinterpret((long) count * Long.BYTES).toArray(JAVA_LONG);
    }

    /** A producer that has nothing to free may leave the function null. */
    private record Deleter(MemorySegment function, long managed) {
        private static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(ManagedTensor.DELETER_SIGNATURE);

        void call() {
            try {
                if (function.address() != 0) {
                    CALL.invokeExact(function, MemorySegment.ofAddress(managed));
                }
            } catch (Throwable e) {
                throw Downcalls.unchecked(e);
            }
        }
    }
}
