package dev.weft.memory.kernel;

import java.lang.foreign.MemorySegment;
import java.util.Map;

/**
 * The lanes in which to load and store vectors. C2 compiles an access to a segment over an array only in lanes of the
 * array's own type, and boxes every vector otherwise. So kernels access memory in those, and reinterpret for free.
 *
 * <p>The Javadoc of {@code Vector.intoMemorySegment} still refuses every array but a {@code byte[]}, a limit that
 * JDK-8318678 removed.
 */
public final class Lanes {
    private static final Map<Class<?>, Class<?>> OF_ARRAYS = Map.of(
            MemorySegment.ofArray(new char[0]).getClass(), short.class,
            MemorySegment.ofArray(new short[0]).getClass(), short.class,
            MemorySegment.ofArray(new int[0]).getClass(), int.class,
            MemorySegment.ofArray(new long[0]).getClass(), long.class,
            MemorySegment.ofArray(new float[0]).getClass(), float.class,
            MemorySegment.ofArray(new double[0]).getClass(), double.class);

    private Lanes() {}

    public static Class<?> of(Class<? extends MemorySegment> segment) {
        return OF_ARRAYS.getOrDefault(segment, byte.class);
    }
}
