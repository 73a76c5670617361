package dev.weft.stubs.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The exports whose deleter has not run yet, and the arenas that they have taken over. */
final class Loans {
    /** A downcall that holds an arena may last for hours, so the attempts to close it slow down to this. */
    private static final long LONGEST_WAIT_MILLIS = 1000;

    /** By the address of the structure. Being listed here keeps automatic arenas from the collector. */
    private static final Map<Long, Loan> OPEN = new HashMap<>();

    private static final Map<MemorySegment.Scope, TakenArena> TAKEN = new HashMap<>();
    private static final SequencedSet<ArenaGuard> GUARDS_WITH_ROOM = new LinkedHashSet<>();

    /** Whether the JVM has begun to shut down. The lock of {@link #OPEN} guards it, and all of the above. */
    private static boolean exiting;

    private record Loan(ManagedTensor form, MemorySegment managed, MemorySegment data) {}

    private static final class TakenArena {
        final Arena arena;
        final ArenaGuard guard;
        /** With none left, the arena is being closed. */
        int loans = 1;

        TakenArena(Arena arena, ArenaGuard guard) {
            this.arena = arena;
            this.guard = guard;
        }
    }

    private Loans() {}

    /** Sets the structure's deleter, and returns its address. The last loan of an arena to end closes it. */
    static MemorySegment lend(ManagedTensor form, MemorySegment managed, MemorySegment data, @Nullable Arena arena) {
        // First, so that a JVM which denies native access says so, and not that a class failed to initialise.
        MemorySegment pointer = MemorySegment.ofAddress(managed.address()).reinterpret(managed.byteSize());
        MemorySegment deleter = ExportDeleter.FUNCTION;
        synchronized (OPEN) {
            if (arena != null) {
                take(arena, data);
            }
            if (OPEN.isEmpty() && !ExportDeleter.connect()) {
                exiting = true;
            }
            managed.set(ADDRESS, form.deleter, exiting ? ExportDeleter.IDLE : deleter);
            OPEN.put(managed.address(), new Loan(form, managed, data));
        }
        return pointer;
    }

    private static void take(Arena arena, MemorySegment data) {
        TakenArena taken = TAKEN.get(data.scope());
        if (!data.scope().isAlive() || (taken != null && taken.loans == 0)) {
            throw new IllegalStateException("export by DLPack: another export's deleter has closed the arena");
        }
        if (taken != null) {
            taken.loans++;
            return;
        }
        ArenaGuard guard = GUARDS_WITH_ROOM.isEmpty() ? new ArenaGuard() : GUARDS_WITH_ROOM.getFirst();
        guard.hold(data);
        if (guard.isFull()) {
            GUARDS_WITH_ROOM.remove(guard);
        } else {
            GUARDS_WITH_ROOM.add(guard);
        }
        TAKEN.put(data.scope(), new TakenArena(arena, guard));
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
            if (OPEN.isEmpty()) {
                ExportDeleter.disconnect();
            }
            TakenArena taken = loan == null ? null : TAKEN.get(loan.data().scope());
            if (taken == null || --taken.loans > 0) {
                return null;
            }
            taken.guard.release(taken.arena.scope());
            GUARDS_WITH_ROOM.add(taken.guard);
            return taken.arena;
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
            TAKEN.remove(arena.scope());
        }
    }

    /**
     * An upcall ends the process once the JVM is gone, and a consumer may keep its tensor in a static variable until
     * then. So from now on the deleters do nothing, and the memory stays.
     */
    static void abandon() {
        synchronized (OPEN) {
            exiting = true;
            OPEN.values().forEach(loan -> loan.managed().set(ADDRESS, loan.form().deleter, ExportDeleter.IDLE));
        }
    }

    private static void warn(Throwable failure) {
        try {
            System.getLogger("dev.weft").log(Level.WARNING, "The arena of a DLPack export failed to close", failure);
        } catch (Throwable _) {
            // There is no one left to tell.
        }
    }
}
