package dev.weft.stubs.internal;

import dev.weft.memory.Tensor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;

/** What must be known of memory before C gets its address. */
final class Foreign {
    /** The API cannot ask a scope for its kind, but each kind has its class. */
    private static final Class<?> AUTOMATIC = Arena.ofAuto().scope().getClass();

    /** Direct buffers share the class of arrays. */
    private static final List<Class<?>> NEVER_CLOSED = List.of(
            AUTOMATIC,
            Arena.global().scope().getClass(),
            MemorySegment.ofArray(new byte[0]).scope().getClass());

    private Foreign() {}

    /** False for memory that lives at least as long as its segment is reachable. */
    static boolean isClosedByHand(MemorySegment.Scope scope) {
        return !NEVER_CLOSED.contains(scope.getClass());
    }

    static boolean isAutomatic(MemorySegment.Scope scope) {
        return scope.getClass() == AUTOMATIC;
    }

    /** An unstarted daemon that keeps nothing of its creator, whose class loader it may outlive. */
    static Thread thread(String name, Runnable work) {
        Thread thread = Thread.ofPlatform()
                .name(name)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .unstarted(work);
        thread.setContextClassLoader(null);
        return thread;
    }

    static boolean isSwapped(Tensor tensor) {
        return tensor.dtype().byteSize() > 1 && !tensor.order().equals(ByteOrder.nativeOrder());
    }
}
