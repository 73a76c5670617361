package dev.weft.memory.execution;

import dev.weft.memory.machine.Caches;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A borrowed buffer for one thread's tiles. It is pooled, not thread-local, so that virtual threads share a few.
 *
 * <p>The pool keeps as many buffers as busy cores hold at once. More threads than cores get extra ones, which are freed as
 * those threads leave. No buffer ever waits for a collection.
 */
public final class Scratch implements AutoCloseable {
    public static final int BYTE_SIZE = 1 << 20;

    /** A job with several things to stage cuts the buffer into four rooms of this size. */
    public static final int ROOM = BYTE_SIZE / 4;

    /** The most that one of Weft's operations holds at once. */
    private static final int MOST_PER_THREAD = 4;

    private static final AtomicReferenceArray<@Nullable Scratch> KEPT =
            new AtomicReferenceArray<>(MOST_PER_THREAD * Runtime.getRuntime().availableProcessors());

    // Guarded by the class.
    private static final Deque<Scratch> IDLE_EXTRAS = new ArrayDeque<>();
    private static int busyExtras;
    private static int keptCount;

    /** Null for a buffer that the pool keeps, which lives as long as this class does. */
    private final @Nullable Arena extra;

    private final MemorySegment segment;
    private final Map<Class<?>, Object> companions = new HashMap<>();
    private float[] floats = {};

    private Scratch(@Nullable Arena extra) {
        this.extra = extra;
        this.segment = (extra == null ? Arena.ofAuto() : extra).allocate(BYTE_SIZE, Caches.PAGE);
    }

    public static Scratch borrow() {
        for (int k = 0; k < KEPT.length(); k++) {
            Scratch idle = KEPT.getAndSet(slot(k), null);
            if (idle != null) {
                return idle;
            }
        }
        return another();
    }

    private static synchronized Scratch another() {
        if (keptCount < KEPT.length()) {
            Scratch kept = new Scratch(null);
            keptCount++;
            return kept;
        }
        Scratch extra = IDLE_EXTRAS.isEmpty() ? new Scratch(Arena.ofShared()) : IDLE_EXTRAS.pop();
        busyExtras++;
        return extra;
    }

    /** Native memory of {@link #BYTE_SIZE} bytes, with whatever its last user left in it. */
    public MemorySegment segment() {
        return segment;
    }

    /** One of its rooms, counted from 0. */
    public MemorySegment room(int number) {
        return segment.asSlice((long) number * ROOM, ROOM);
    }

    /** An array of exactly this length, beside the native memory and no larger. It too may hold anything. */
    public float[] floats(int length) {
        if (floats.length != length) {
            floats = new float[length];
        }
        return floats;
    }

    /** The working object of a class that an earlier user has left here, or null. */
    public <T> @Nullable T kept(Class<T> type) {
        return type.cast(companions.get(type));
    }

    /** Leaves a working object for later users, which spares them its making. It must not keep a caller's memory. */
    public <T> T keep(Class<T> type, T companion) {
        companions.put(type, companion);
        return companion;
    }

    @Override
    public void close() {
        if (extra == null) {
            // There is a slot for each kept buffer, so one is free.
            for (int k = 0; !KEPT.compareAndSet(slot(k), null, this); k++) {
                Thread.onSpinWait();
            }
            return;
        }
        for (Scratch surplus : leave(this)) {
            Objects.requireNonNull(surplus.extra).close();
        }
    }

    /** Keeps no more extra buffers idle than are busy, and returns the rest. */
    private static synchronized List<Scratch> leave(Scratch extra) {
        busyExtras--;
        IDLE_EXTRAS.push(extra);
        List<Scratch> surplus = new ArrayList<>();
        while (IDLE_EXTRAS.size() > busyExtras) {
            surplus.add(IDLE_EXTRAS.removeLast());
        }
        return surplus;
    }

    /** Each thread starts at its own slot, and so tends to get back the buffer that is in its core's cache. */
    private static int slot(int attempt) {
        return Math.floorMod(Thread.currentThread().threadId() + attempt, KEPT.length());
    }
}
