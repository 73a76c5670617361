package dev.weft.memory.kernel;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.machine.Caches;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/**
 * The classes of segments: one for each type of array, one for native memory and one for mapped files. A kernel's key
 * holds them and its code casts to them, so the JIT knows how to reach the memory whatever other kinds of segment have
 * passed through the JDK's shared code.
 */
public final class SegmentKinds {
    public static final Class<? extends MemorySegment> NATIVE = MemorySegment.NULL.getClass();

    private static final Class<?> CHARS = MemorySegment.ofArray(new char[0]).getClass();

    private static final Map<Class<?>, Class<?>> LANES = Map.of(
            CHARS,
            short.class,
            MemorySegment.ofArray(new short[0]).getClass(),
            short.class,
            MemorySegment.ofArray(new int[0]).getClass(),
            int.class,
            MemorySegment.ofArray(new long[0]).getClass(),
            long.class,
            MemorySegment.ofArray(new float[0]).getClass(),
            float.class,
            MemorySegment.ofArray(new double[0]).getClass(),
            double.class);

    private SegmentKinds() {}

    public static boolean isArray(Class<? extends MemorySegment> kind) {
        return !NATIVE.isAssignableFrom(kind);
    }

    public static boolean isMapped(Class<? extends MemorySegment> kind) {
        return kind != NATIVE && !isArray(kind);
    }

    /**
     * The lanes in which to load and store vectors. C2 compiles an access to a segment over an array only in lanes of the
     * array's own type, and boxes every vector otherwise. So kernels access memory in those, and reinterpret for free.
     *
     * <p>The Javadoc of {@code Vector.intoMemorySegment} still refuses every array but a {@code byte[]}, a limit that
     * JDK-8318678 removed.
     */
    public static Class<?> lanes(Class<? extends MemorySegment> kind) {
        return LANES.getOrDefault(kind, byte.class);
    }

    /** Whether it is an array of its lanes' own type, and those have this width. */
    public static boolean hasEntriesOf(Class<? extends MemorySegment> kind, int width) {
        return isArray(kind) && kind != CHARS && entryWidth(kind) == width;
    }

    /** Whether a segment lets its array be taken, in {@linkplain #lanes its lanes}, and starts at an entry. */
    public static boolean showsEntries(MemorySegment segment) {
        return !segment.isNative()
                && !segment.isReadOnly()
                && segment.getClass() != CHARS
                && (segment.address() % Long.BYTES == 0 || segment.address() % entryWidth(segment.getClass()) == 0);
    }

    public static int entryWidth(Class<? extends MemorySegment> kind) {
        return entryOf(kind).byteSize();
    }

    private static DType entryOf(Class<? extends MemorySegment> kind) {
        Class<?> lane = lanes(kind);
        if (lane == float.class || lane == double.class) {
            return lane == float.class ? DType.FLOAT32 : DType.FLOAT64;
        }
        return lane == long.class
                ? DType.INT64
                : lane == int.class ? DType.INT32 : lane == short.class ? DType.INT16 : DType.INT8;
    }

    /** A new array of the Java type that holds such elements. */
    public static MemorySegment array(DType dtype, int length) {
        boolean isFloat = Conversions.isFloat(dtype);
        return switch (dtype.byteSize()) {
            case 1 -> MemorySegment.ofArray(new byte[length]);
            case 2 -> MemorySegment.ofArray(new short[length]);
            case 4 -> isFloat ? MemorySegment.ofArray(new float[length]) : MemorySegment.ofArray(new int[length]);
            default -> isFloat ? MemorySegment.ofArray(new double[length]) : MemorySegment.ofArray(new long[length]);
        };
    }

    /** So many zero bytes in a segment of a kind that is not mapped. */
    public static MemorySegment allocate(Class<? extends MemorySegment> kind, int byteSize, Arena arena) {
        if (kind == NATIVE) {
            return arena.allocate(byteSize, Caches.CACHE_LINE);
        }
        DType dtype = entryOf(kind);
        int length = Math.ceilDiv(byteSize, dtype.byteSize());
        return (kind == CHARS ? MemorySegment.ofArray(new char[length]) : array(dtype, length)).asSlice(0, byteSize);
    }
}
