package dev.weft.stubs.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.weft.memory.Tensor;
import dev.weft.memory.execution.Workers;
import dev.weft.views.Shape;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The producer's side of DLPack. */
public final class Exports {
    private Exports() {}

    /** Describes the tensor in a new structure, and lends it out. The arena, if any, is the one to take over. */
    public static MemorySegment publish(ManagedTensor form, Tensor tensor, @Nullable Arena arena) {
        MemorySegment segment = tensor.segment();
        IndexMap map = IndexMap.of(tensor.layout());
        long[] strides = map.strides();
        if (!segment.isNative()) {
            throw refused(tensor, "it is on the heap, where the collector moves it; export a copy");
        }
        if (Foreign.isSwapped(tensor)) {
            throw refused(tensor, "its byte order is " + tensor.order() + ", not this machine's; export a copy");
        }
        if (tensor.layoutUnit() != tensor.dtype().byteSize()) {
            throw refused(tensor, "it is a field of packed structs, and strides count whole elements; export a copy");
        }
        if (strides == null) {
            throw refused(tensor, "one stride for each axis cannot express " + tensor.layout() + "; export a copy");
        }
        if (!segment.scope().isAlive()) {
            throw new IllegalStateException(title(tensor) + "its arena is closed");
        }
        if (Workers.isConfined(segment)) {
            throw refused(tensor, "its arena is confined, and a deleter may run on any thread; use a shared one");
        }
        if (arena != null && !arena.scope().equals(segment.scope())) {
            throw refused(tensor, "the arena is not the one that holds it");
        }
        boolean closes = Foreign.isClosedByHand(segment.scope());
        if (closes && arena == null) {
            throw refused(tensor, "its arena is shared and could close too soon; pass it, for the deleter to close");
        }
        if (form == ManagedTensor.UNVERSIONED && isReadOnly(tensor, map)) {
            String cause = segment.isReadOnly() ? "it is read-only" : "it repeats elements, so no one may write to it";
            throw refused(tensor, cause + ", which only the versioned structure can say; export that, or a copy");
        }
        return Loans.lend(form, describe(form, tensor, map, strides), segment, closes ? arena : null);
    }

    private static boolean isReadOnly(Tensor tensor, IndexMap map) {
        return tensor.segment().isReadOnly() || map.aliasing() == Aliasing.CERTAIN;
    }

    /** Fills in all but the deleter. As in NumPy and PyTorch, the data pointer is that of the first element. */
    private static MemorySegment describe(ManagedTensor form, Tensor tensor, IndexMap map, long[] strides) {
        Shape shape = tensor.shape();
        int width = tensor.dtype().byteSize();
        long data = shape.size() == 0 ? 0 : tensor.segment().address() + map.elementAt(0) * width;
        Arena arena = Arena.ofAuto();
        MemorySegment managed = arena.allocate(form.byteSize, ADDRESS.byteAlignment());
        if (form == ManagedTensor.VERSIONED) {
            managed.set(JAVA_INT, ManagedTensor.MAJOR, ManagedTensor.MAJOR_VERSION);
            managed.set(JAVA_INT, ManagedTensor.MINOR, ManagedTensor.MINOR_VERSION);
            managed.set(JAVA_LONG, ManagedTensor.FLAGS, isReadOnly(tensor, map) ? ManagedTensor.READ_ONLY : 0);
        }
        MemorySegment described = form.tensorOf(managed);
        described.set(ADDRESS, ManagedTensor.DATA, MemorySegment.ofAddress(data));
        described.set(JAVA_INT, ManagedTensor.DEVICE_TYPE, ManagedTensor.CPU);
        described.set(JAVA_INT, ManagedTensor.NDIM, shape.rank());
        described.set(JAVA_BYTE, ManagedTensor.CODE, (byte) ManagedTensor.codeOf(tensor.dtype()));
        described.set(JAVA_BYTE, ManagedTensor.BITS, (byte) (width * Byte.SIZE));
        described.set(JAVA_SHORT, ManagedTensor.LANES, (short) 1);
        described.set(ADDRESS, ManagedTensor.SHAPE, arena.allocateFrom(JAVA_LONG, shape.toArray()));
        described.set(ADDRESS, ManagedTensor.STRIDES, arena.allocateFrom(JAVA_LONG, withIdleAxesDense(shape, strides)));
        return managed;
    }

    /** A stride that is never taken may be anything, but some consumers test for a dense tensor by comparing all. */
    private static long[] withIdleAxesDense(Shape shape, long[] strides) {
        long dense = 1;
        for (int axis = strides.length - 1; axis >= 0; axis--) {
            if (shape.extent(axis) == 1 || shape.size() == 0) {
                strides[axis] = dense;
            }
            dense *= Math.max(shape.extent(axis), 1);
        }
        return strides;
    }

    private static IllegalArgumentException refused(Tensor tensor, String cause) {
        return new IllegalArgumentException(title(tensor) + cause);
    }

    private static String title(Tensor tensor) {
        return "export " + tensor.describe() + " by DLPack: ";
    }
}
