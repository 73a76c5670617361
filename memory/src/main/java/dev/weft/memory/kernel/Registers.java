package dev.weft.memory.kernel;

import dev.weft.memory.DType;
import dev.weft.memory.execution.Scratch;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Short arrays for one thread, since C2 vectorises a plain loop on arrays alone. Each is made when it is first asked for. */
public final class Registers {
    /** A few of this length share the first-level cache, and a loop over one outweighs its call. */
    public static final int LENGTH = 1024;

    private static final int TYPES = DType.values().length;

    /** An array, and the segment over it. It holds whatever its last user left. */
    public record Register(Object array, MemorySegment segment) {}

    private @Nullable Register[] made = {};

    /** Those that stay with some scratch memory. */
    public static Registers of(Scratch scratch) {
        Registers kept = scratch.kept(Registers.class);
        return kept != null ? kept : scratch.keep(Registers.class, new Registers());
    }

    /** One of those for a real type, counted from 0. */
    @SuppressWarnings("EnumOrdinal")
    public Register get(DType dtype, int number) {
        int index = number * TYPES + dtype.ordinal();
        if (index >= made.length) {
            made = Arrays.copyOf(made, 2 * (number + 1) * TYPES);
        }
        Register register = made[index];
        if (register == null) {
            MemorySegment segment = SegmentKinds.array(dtype, LENGTH);
            register = new Register(segment.heapBase().orElseThrow(), segment);
            made[index] = register;
        }
        return register;
    }
}
