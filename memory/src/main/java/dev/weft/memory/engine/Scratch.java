package dev.weft.memory.engine;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A borrowed buffer for one thread's tiles. It is pooled, not thread-local, so that virtual threads share a few. */
public final class Scratch implements AutoCloseable {
    public static final int BYTE_SIZE = 1 << 20;

    /** A job with several things to stage cuts the buffer into four rooms of this size. */
    public static final int ROOM = BYTE_SIZE / 4;

    /** Weft holds three at most, and the body of a traversal may start work of its own. */
    private static final int MOST_PER_THREAD = 4;

    /** Room for all that busy cores hold at once, since a buffer that is dropped is only freed by a collection. */
    private static final AtomicReferenceArray<@Nullable Scratch> IDLE =
            new AtomicReferenceArray<>(MOST_PER_THREAD * Runtime.getRuntime().availableProcessors());

    private final MemorySegment segment = Arena.ofAuto().allocate(BYTE_SIZE, Engine.PAGE);

    private Scratch() {}

    public static Scratch borrow() {
        for (int k = 0; k < IDLE.length(); k++) {
            Scratch idle = IDLE.getAndSet(slot(k), null);
            if (idle != null) {
                return idle;
            }
        }
        return new Scratch();
    }

    /** Native memory of {@link #BYTE_SIZE} bytes, with whatever its last user left in it. */
    public MemorySegment segment() {
        return segment;
    }

    /** One of the rooms of a buffer's segment, counted from 0. */
    public static MemorySegment room(MemorySegment segment, long number) {
        return segment.asSlice(number * ROOM, ROOM);
    }

    @Override
    public void close() {
        for (int k = 0; k < IDLE.length(); k++) {
            if (IDLE.compareAndSet(slot(k), null, this)) {
                return;
            }
        }
    }

    /** Each thread starts at its own slot, and so tends to get back the buffer that is in its core's cache. */
    private static int slot(int attempt) {
        return (int) ((Thread.currentThread().threadId() + attempt) % IDLE.length());
    }
}
