package dev.weft.stubs.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The calls into the C library. A downcall keeps the arenas of its segments open, and throws the JDK's exception for
 * one that is closed or another thread's. It checks no bounds.
 */
final class Downcalls {
    private static final FunctionDescriptor GRID = FunctionDescriptor.of(
            JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

    private Downcalls() {}

    /** Each handle takes tens of milliseconds to link, so each has a class of its own. */
    private static final class OffHeap {
        static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(GRID);
    }

    /** Only a critical call may see an array. It holds off safepoints, which is why its work is one tile. */
    private static final class OnHeap {
        static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(GRID, Linker.Option.critical(true));
    }

    /** Calls a {@code GRID_KERNEL} of {@code weft.h}. */
    static long grid(MemorySegment function, MemorySegment source, long from, MemorySegment target, long to, long rows, long sourceRow, long targetRow, long columns, long sourceColumn, long targetColumn, long cell) {
        try {
            return source.isNative() && target.isNative()
                    ? (long) OffHeap.CALL.invokeExact(function, source, from, target, to, rows, sourceRow, targetRow, columns, sourceColumn, targetColumn, cell)
                    : (long) OnHeap.CALL.invokeExact(function, source, from, target, to, rows, sourceRow, targetRow, columns, sourceColumn, targetColumn, cell);
        } catch (Throwable e) {
            throw unchecked(e);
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
