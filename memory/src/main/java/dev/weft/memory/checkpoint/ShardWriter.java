package dev.weft.memory.checkpoint;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;

/** Appends one rank's shards to a file. It sums each band on the way, while that is in the cache. */
final class ShardWriter implements AutoCloseable {
    private final ShardReader reader;
    private final FileChannel out;
    private final FileTasks.ByteCounter counter;
    private final Flusher flusher;
    private final CRC32C sum = new CRC32C();

    ShardWriter(ShardReader reader, FileChannel out, FileTasks.ByteCounter counter) {
        this.reader = reader;
        this.out = out;
        this.counter = counter;
        this.flusher = new Flusher(out);
    }

    /** Returns the CRC-32C of the bytes that it wrote. */
    int append(StoredTensor source, Weight target, int rank) throws IOException {
        sum.reset();
        if (source.weight().dtype() == target.dtype()) {
            reader.read(source.partsOf(target, rank), target.shapeAt(rank), this::write);
        } else {
            new CheckedCast(reader, source, target.dtype()).read(target, rank, this::write);
        }
        return (int) sum.getValue();
    }

    private void write(MemorySegment band) throws IOException {
        sum.update(band.asByteBuffer());
        ByteBuffer bytes = band.asByteBuffer();
        while (bytes.hasRemaining()) {
            out.write(bytes);
        }
        flusher.wrote(band.byteSize());
        counter.add(band.byteSize());
    }

    @Override
    public void close() throws IOException {
        flusher.close();
    }
}
