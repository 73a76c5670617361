package dev.weft.stubs.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The exports whose deleter has not run yet, and that deleter. */
final class Loans {
    private static final long LONGEST_WAIT_MILLIS = 1000;

    /** By the address of the structure. Being listed here keeps automatic arenas from the collector. */
    private static final Map<Long, Loan> OPEN = new HashMap<>();
    /** How many open loans hold each arena that was taken over. With 0 it is being closed. */
    private static final Map<MemorySegment.Scope, Integer> HOLDERS = new HashMap<>();

    /** Whether the JVM has begun to shut down. The lock of {@link #OPEN} guards it. */
    private static boolean exiting;

    private record Loan(
            MemorySegment managed,
            MemorySegment data,
            @Nullable Arena arena) {}

    private Loans() {}

    /** Sets the structure's deleter, and returns its address. The last loan of an arena to end closes it. */
    static MemorySegment lend(MemorySegment managed, MemorySegment data, @Nullable Arena arena) {
        // First, so that a JVM which denies native access says so, and not that a class failed to initialise.
        MemorySegment pointer = MemorySegment.ofAddress(managed.address()).reinterpret(managed.byteSize());
        MemorySegment upcall = Deleters.UPCALL;
        synchronized (OPEN) {
            managed.set(ADDRESS, ManagedTensor.DELETER, exiting ? Deleters.IDLE : upcall);
            if (!data.scope().isAlive() || HOLDERS.getOrDefault(data.scope(), 1) == 0) {
                throw new IllegalStateException("export by DLPack: another export's deleter has closed the arena");
            }
            OPEN.put(managed.address(), new Loan(managed, data, arena));
            if (arena != null) {
                HOLDERS.merge(arena.scope(), 1, Integer::sum);
            }
        }
        return pointer;
    }

    /** Called from C, on any thread. An exception that left it would end the JVM. */
    static void delete(MemorySegment managed) {
        try {
            Arena arena = end(managed.address());
            if (arena != null) {
                close(arena, 1);
            }
        } catch (Throwable e) {
            warn(e);
        }
    }

    /** Returns the arena if this was its last loan. */
    private static @Nullable Arena end(long address) {
        synchronized (OPEN) {
            Loan loan = OPEN.remove(address);
            Arena arena = loan == null ? null : loan.arena();
            return arena != null && HOLDERS.merge(arena.scope(), -1, Integer::sum) == 0 ? arena : null;
        }
    }

    /**
     * A downcall may be holding the arena open, even the one that led to the deleter, so this tries again later and
     * never waits. It holds no lock: a cleanup may be another library's deleter, which may need Python's.
     */
    private static void close(Arena arena, long retryMillis) {
        try {
            arena.close();
        } catch (Throwable e) {
            if (e instanceof IllegalStateException && arena.scope().isAlive()) {
                CompletableFuture.delayedExecutor(retryMillis, TimeUnit.MILLISECONDS)
                        .execute(() -> close(arena, Math.min(2 * retryMillis, LONGEST_WAIT_MILLIS)));
                return;
            }
            warn(e);
        }
        synchronized (OPEN) {
            HOLDERS.remove(arena.scope());
        }
    }

    /**
     * An upcall ends the process once the JVM is gone, and a consumer may keep its tensor in a static variable until
     * then. So from now on the deleters do nothing, and the memory stays.
     */
    private static void abandon(MemorySegment idle) {
        synchronized (OPEN) {
            exiting = true;
            OPEN.values().forEach(loan -> loan.managed().set(ADDRESS, ManagedTensor.DELETER, idle));
        }
    }

    private static void warn(Throwable failure) {
        try {
            System.getLogger("dev.weft").log(Level.WARNING, "The arena of a DLPack export failed to close", failure);
        } catch (Throwable _) {
            // There is no one left to tell.
        }
    }

    /** Linked by the first export. */
    private static final class Deleters {
        /** One stub serves all exports, so none is ever freed while it runs. */
        static final MemorySegment UPCALL =
                Linker.nativeLinker().upcallStub(handle(), ManagedTensor.DELETER_SIGNATURE, Arena.global());

        /** A C function without effects. DLPack allows null, but not every consumer looks before it calls. */
        static final MemorySegment IDLE = Linker.nativeLinker().defaultLookup().findOrThrow("abs");

        static {
            try {
                Runtime.getRuntime().addShutdownHook(new Thread(null, () -> abandon(IDLE), "weft-dlpack", 0, false));
            } catch (IllegalStateException _) {
                abandon(IDLE);
            }
        }

        private static MethodHandle handle() {
            try {
                return MethodHandles.lookup()
                        .findStatic(Loans.class, "delete", ManagedTensor.DELETER_SIGNATURE.toMethodType());
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("no deleter", e);
            }
        }
    }
}
