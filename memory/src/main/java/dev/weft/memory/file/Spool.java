package dev.weft.memory.file;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.ClosedByInterruptException;
import java.util.ArrayList;
import java.util.List;

/**
 * The data of a stream, held off the heap in pieces that are allocated as they arrive. A header may lie, and an arena
 * cannot take memory back, so the caller's arena is asked only once all the data is here.
 */
final class Spool implements AutoCloseable {
    private static final int PIECE_BYTES = 1 << 18;

    private final Arena scratch = Arena.ofConfined();
    private final List<MemorySegment> pieces = new ArrayList<>();
    private long size;

    /** Reads until the stream ends or has given so many bytes, and returns how many it gave. Call it once. */
    long fill(InputStream in, long wanted) throws IOException {
        byte[] buffer = new byte[(int) Math.min(wanted, PIECE_BYTES)];
        while (size < wanted) {
            if (Thread.currentThread().isInterrupted()) {
                throw new ClosedByInterruptException();
            }
            int asked = (int) Math.min(wanted - size, PIECE_BYTES);
            int read = in.readNBytes(buffer, 0, asked);
            pieces.add(scratch.allocateFrom(
                    ValueLayout.JAVA_BYTE, MemorySegment.ofArray(buffer), ValueLayout.JAVA_BYTE, 0, read));
            size += read;
            if (read < asked) {
                break;
            }
        }
        return size;
    }

    /** Fills the target with the bytes from {@code start} on. */
    void readFully(MemorySegment target, long start) {
        for (long done = 0; done < target.byteSize(); ) {
            long offset = (start + done) % PIECE_BYTES;
            long length = Math.min(target.byteSize() - done, PIECE_BYTES - offset);
            MemorySegment.copy(pieces.get((int) ((start + done) / PIECE_BYTES)), offset, target, done, length);
            done += length;
        }
    }

    /** All the bytes, in one segment of the arena. */
    MemorySegment copy(Arena arena) {
        MemorySegment data = Tensor.allocate(arena, DType.UINT8, size).segment().asSlice(0, size);
        readFully(data, 0);
        return data;
    }

    @Override
    public void close() {
        scratch.close();
    }
}
