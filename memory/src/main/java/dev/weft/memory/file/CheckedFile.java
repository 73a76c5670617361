package dev.weft.memory.file;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/** A file that is read with no mapping, and that can tell afterwards whether all it gave belongs to one version. */
final class CheckedFile extends InputStream {
    /** Many systems take a file's times from a clock that stands still for up to 16 ms. */
    private static final Duration CLOCK_TICK = Duration.ofMillis(20);

    /** A file can be replaced while it is being opened, but hardly this often in a row. */
    private static final int MOST_OPENINGS = 16;

    /** Bounds the buffer for a second reading, and how long an interrupt waits. */
    private static final int MOST_BYTES_AT_ONCE = 1 << 20;

    private record Piece(long start, int length, long checksum) {}

    private final FileChannel channel;
    private final FileState opened;

    /** Until then, another write could leave the file's times as they are. What is read so early is read twice. */
    private final long settledMillis;

    private final List<Piece> readEarly = new ArrayList<>();
    private long position;

    private CheckedFile(FileChannel channel, FileState opened, Duration clockTick) {
        this.channel = channel;
        this.opened = opened;
        this.settledMillis = Math.min(opened.modifiedMillis(), System.currentTimeMillis()) + clockTick.toMillis();
    }

    /** What makes something of a file. */
    @FunctionalInterface
    interface Reading<T> {
        T from(CheckedFile file) throws IOException;
    }

    /** Reads a file, and refuses the result if the file changed meanwhile. Every exception names the file. */
    static <T> T read(Path path, Reading<T> reading) throws IOException {
        try (CheckedFile file = open(FileErrors.requireMappable(path))) {
            T result;
            try {
                result = reading.from(file);
            } catch (IOException e) {
                throw file.causeOf(e);
            }
            file.requireUnchanged();
            return result;
        } catch (IOException e) {
            throw FileErrors.of("read", path, e);
        }
    }

    static CheckedFile open(Path path) throws IOException {
        return open(path, CLOCK_TICK);
    }

    static CheckedFile open(Path path, Duration clockTick) throws IOException {
        // Java cannot ask an open file for its state. One that is the same before and after is that of the open file.
        for (int attempt = 0; attempt < MOST_OPENINGS; attempt++) {
            FileState before = FileState.of(path);
            FileChannel channel = FileChannel.open(path);
            boolean steady = false;
            try {
                steady = FileState.of(path).equals(before);
            } finally {
                if (!steady) {
                    channel.close();
                }
            }
            if (steady) {
                return new CheckedFile(channel, before, clockTick);
            }
        }
        throw FileState.changed(null);
    }

    long size() throws IOException {
        return channel.size();
    }

    /** Where the stream's next byte lies. */
    long position() {
        return position;
    }

    @Override
    public int read() throws IOException {
        byte[] one = readNBytes(1);
        return one.length == 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int read = readSome(ByteBuffer.wrap(buffer, offset, length).slice(), position);
        position += Math.max(read, 0);
        return read;
    }

    /** Fills native memory from bytes that {@link #size} has shown to be there. The stream stays where it is. */
    void readFully(MemorySegment target, long start) throws IOException {
        for (long done = 0; done < target.byteSize(); ) {
            long length = Math.min(target.byteSize() - done, MOST_BYTES_AT_ONCE);
            int read = readSome(target.asSlice(done, length).asByteBuffer(), start + done);
            if (read < 0) {
                throw FileState.changed(null);
            }
            done += read;
        }
    }

    private int readSome(ByteBuffer buffer, long start) throws IOException {
        boolean early = System.currentTimeMillis() < settledMillis;
        int read = channel.read(buffer, start);
        if (early && read > 0) {
            readEarly.add(new Piece(start, read, checksumOf(buffer)));
        }
        return read;
    }

    private static long checksumOf(ByteBuffer filled) {
        CRC32C checksum = new CRC32C();
        checksum.update(filled.flip());
        return checksum.getValue();
    }

    /** Refuses what was read if the file has been rewritten since it was opened. */
    void requireUnchanged() throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(
                readEarly.stream().mapToInt(Piece::length).max().orElse(0));
        for (Piece piece : readEarly) {
            int read = channel.read(buffer.clear().limit(piece.length()), piece.start());
            if (read != piece.length() || checksumOf(buffer) != piece.checksum()) {
                throw FileState.changed(null);
            }
        }
        if (opened.isRewritten()) {
            throw FileState.changed(null);
        }
    }

    /** See {@link FileState#causeOf}. */
    IOException causeOf(IOException failure) {
        return opened.causeOf(failure);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
