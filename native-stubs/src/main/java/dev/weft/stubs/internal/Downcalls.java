package dev.weft.stubs.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.memory.kernel.formula.Routine;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Collections;

/**
 * The calls into the C library. Linking a signature takes tens of milliseconds, so all its functions but one share one. A call
 * keeps the arenas of its segments open, and throws the JDK's exception for one that is closed or another thread's. It
 * checks no bounds.
 */
final class Downcalls {
    private static final FunctionDescriptor SIGNATURE = FunctionDescriptor.of(
                    JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS)
            .appendArgumentLayouts(Collections.nCopies(7, JAVA_LONG).toArray(new MemoryLayout[0]));

    /** A routine has more operands, and only an argument keeps its arena open. */
    private static final FunctionDescriptor ROUTINE = FunctionDescriptor.of(
            JAVA_LONG, Collections.nCopies(2 + Routine.MOST_PORTS, ADDRESS).toArray(new MemoryLayout[0]));

    private Downcalls() {}

    private static final class OffHeap {
        static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(SIGNATURE);
    }

    /** Only a critical call may see an array. It holds off safepoints, which is why it gets little work at a time. */
    private static final class OnHeap {
        static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(SIGNATURE, Linker.Option.critical(true));
    }

    private static final class RoutineOffHeap {
        static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(ROUTINE);
    }

    private static final class RoutineOnHeap {
        static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(ROUTINE, Linker.Option.critical(true));
    }

    static void callRoutine(MemorySegment function, MemorySegment table, MemorySegment room, MemorySegment[] p) {
        boolean offHeap = true;
        for (MemorySegment port : p) {
            offHeap &= port.isNative();
        }
        try {
            long _ = offHeap
                    ? (long) RoutineOffHeap.CALL.invokeExact(
                            function, table, room, p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7])
                    : (long) RoutineOnHeap.CALL.invokeExact(
                            function, table, room, p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7]);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** The C function's parameters give these their meaning. */
    static long call(
            MemorySegment function,
            MemorySegment first,
            long firstAt,
            MemorySegment second,
            long secondAt,
            MemorySegment third,
            long a,
            long b,
            long c,
            long d,
            long e,
            long f,
            long g) {
        try {
            return first.isNative() && second.isNative() && third.isNative()
                    ? (long) OffHeap.CALL.invokeExact(
                            function, first, firstAt, second, secondAt, third, a, b, c, d, e, f, g)
                    : (long) OnHeap.CALL.invokeExact(
                            function, first, firstAt, second, secondAt, third, a, b, c, d, e, f, g);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** A downcall throws nothing checked, but its handle cannot say so. */
    static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(thrown);
    }
}
