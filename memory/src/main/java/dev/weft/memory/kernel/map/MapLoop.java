package dev.weft.memory.kernel.map;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.UserCopies;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** The loop that applies a function to a run. Its operands are one or two sources, and then the target. */
public interface MapLoop {
    UserCopies<MapLoop> COPIES = new UserCopies<>(MethodHandles.lookup(), MapLoop.class, MapTemplate.class);

    /**
     * What changes a loop's code.
     *
     * @param function the class of every function that the loop is given, or {@code Object} for a shared loop
     * @param second the same as {@code first} unless the function is binary
     */
    record Key(
            Class<?> function,
            DType type,
            boolean binary,
            Class<? extends MemorySegment> first,
            Class<? extends MemorySegment> second,
            Class<? extends MemorySegment> target)
            implements UserCopies.Key {
        @Override
        public Class<?> owner() {
            return function;
        }

        @Override
        public Key shared() {
            return new Key(Object.class, type, binary, first, second, target);
        }
    }

    void run(Object function, Cursor run);
}
