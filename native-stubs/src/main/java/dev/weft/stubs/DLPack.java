package dev.weft.stubs;

import dev.weft.memory.Tensor;
import dev.weft.stubs.internal.Exports;
import dev.weft.stubs.internal.Imports;
import dev.weft.stubs.internal.ManagedTensor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Shares tensors with other libraries, without a copy, through DLPack's {@code DLManagedTensorVersioned} or
 * the older {@code DLManagedTensor}, which has no version. It needs native access, but not the C kernels.
 *
 * <p>Whoever holds such a structure must call its deleter once, or hand it to one consumer that will. To give up one
 * that no one took, import it into an arena and close that. Once the JVM has begun to shut down, the deleters of exports
 * do nothing, and their memory stays until the process ends.
 */
public final class DLPack {
    private DLPack() {}

    /**
     * Views another library's tensor, and calls its deleter when the arena closes: for an automatic arena once the
     * collector finds it unused, and for the global one never. The view is read-only if the structure says so, which one
     * without a version cannot: do not write to what its producer holds immutable, such as an array of JAX.
     * As the imports in automatic arenas grow, this call asks for a collection.
     *
     * <p>This call takes the structure over even if it throws, and has then called the deleter already. Only without native
     * access does it stay yours.
     *
     * @param managed the address of a {@code DLManagedTensorVersioned} or a {@code DLManagedTensor}, which
     *     this call tells apart; the segment's size does not matter
     * @throws IllegalArgumentException if the address is null, the structure has a major version other than
     *     1, the memory is neither the CPU's nor pinned host memory, no {@code DType} matches the element type, an
     *     element has several lanes, the rank is past 64, or the shape, the strides and the data pointer describe no
     *     range of addresses
     * @throws IllegalStateException if the arena is closed; or if it is automatic, the JVM ignores {@link System#gc},
     *     and such imports already hold more bytes than the heap may
     * @throws WrongThreadException if the arena is confined to another thread
     */
    public static Tensor importTensor(MemorySegment managed, Arena arena) {
        return Imports.adopt(managed, arena);
    }

    /**
     * Exports a tensor that no one can free by hand: one in an automatic or the global arena, or in a buffer from
     * {@code ByteBuffer.allocateDirect}. Its memory stays until the deleter has run, and for as long as Java uses it.
     *
     * @return the address of a {@code DLManagedTensorVersioned}, as for {@link #exportTensor(Tensor, Arena)}
     * @throws IllegalArgumentException if its arena is shared or confined, or it cannot be exported with one
     */
    public static MemorySegment exportTensor(Tensor tensor) {
        return Exports.publish(ManagedTensor.VERSIONED, tensor, null);
    }

    /**
     * Exports a tensor, and takes over its shared arena. The deleter closes it, on whichever thread calls it, or the
     * last deleter if several exports hold it. Until then the arena's {@code close} throws {@link
     * IllegalStateException} and frees nothing. An automatic or the global arena is accepted, and not closed. If this
     * call throws, the arena is still yours.
     *
     * <p>The export is flagged read-only if the segment is, or if a broadcast or windows repeat its elements.
     *
     * @return the address of a {@code DLManagedTensorVersioned} of version 1.1, valid until its deleter is called
     * @throws IllegalArgumentException if the tensor is on the heap or in a foreign byte order, one stride for each
     *     axis cannot express its layout, or the arena is confined or not the tensor's
     * @throws IllegalStateException if the arena is closed
     */
    public static MemorySegment exportTensor(Tensor tensor, Arena arena) {
        return Exports.publish(ManagedTensor.VERSIONED, tensor, Objects.requireNonNull(arena, "arena"));
    }

    /**
     * Does what {@link #exportTensor(Tensor)} does, for a consumer that knows only the older structure, such as JAX.
     *
     * @return the address of a {@code DLManagedTensor}, valid until its deleter is called
     * @throws IllegalArgumentException also if the export would be read-only, which this structure cannot say
     */
    public static MemorySegment exportUnversioned(Tensor tensor) {
        return Exports.publish(ManagedTensor.UNVERSIONED, tensor, null);
    }

    /**
     * Does what {@link #exportTensor(Tensor, Arena)} does, for a consumer that knows only the older structure.
     *
     * @return the address of a {@code DLManagedTensor}, valid until its deleter is called
     * @throws IllegalArgumentException also if the export would be read-only, which this structure cannot say
     */
    public static MemorySegment exportUnversioned(Tensor tensor, Arena arena) {
        return Exports.publish(ManagedTensor.UNVERSIONED, tensor, Objects.requireNonNull(arena, "arena"));
    }
}
