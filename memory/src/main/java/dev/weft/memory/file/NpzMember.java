package dev.weft.memory.file;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** One npy file inside an npz file. */
public final class NpzMember {
    private static final int BUFFER_BYTES = 1 << 16;

    /** A member that claims to inflate by more than this must prove it first, as an arena takes no memory back. */
    private static final int TRUSTED_RATIO = 4;

    private final ZipFile zip;
    private final ZipEntry entry;
    private final long archiveSize;
    private final @Nullable MemorySegment mapped;
    private @Nullable Tensor tensor;

    NpzMember(ZipFile zip, ZipEntry entry, long archiveSize, @Nullable MemorySegment mapped) {
        this.zip = zip;
        this.entry = entry;
        this.archiveSize = archiveSize;
        this.mapped = mapped;
    }

    /** Reads the header alone. */
    public NpyHeader header() throws IOException {
        try (Contents contents = new Contents()) {
            return contents.header();
        }
    }

    /** The mapped bytes or else a copy in the arena. The first call checks them. */
    public synchronized Tensor tensor(Arena arena) throws IOException {
        if (tensor == null) {
            tensor = load(arena);
        }
        return tensor;
    }

    private Tensor load(Arena arena) throws IOException {
        try (Contents contents = new Contents()) {
            NpyHeader header = contents.header();
            if (mapped != null) {
                MemorySegment data = mapped.asSlice(contents.count, header.dataSize());
                contents.readRest(MemorySegment.NULL);
                return header.wrap(data);
            }
            if (header.dataSize() / TRUSTED_RATIO > Math.min(entry.getCompressedSize(), archiveSize)) {
                try (Contents proof = new Contents()) {
                    proof.readRest(MemorySegment.NULL);
                }
            }
            MemorySegment data =
                    Tensor.allocate(arena, DType.UINT8, header.dataSize()).segment();
            contents.readRest(data);
            return header.wrap(data.asReadOnly());
        }
    }

    /** The member's bytes, counted and summed as they pass. {@link ZipFile} checks neither. */
    private final class Contents extends CheckedInputStream {
        private long count;

        Contents() throws IOException {
            super(zip.getInputStream(entry), new CRC32());
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            try {
                int read = super.read(buffer, offset, length);
                count += Math.max(read, 0);
                return read;
            } catch (EOFException e) {
                throw new IOException("the member is damaged: it runs past the end of its data or of the file", e);
            } catch (ZipException e) {
                throw new IOException("the member is damaged: " + e.getMessage(), e);
            }
        }

        NpyHeader header() throws IOException {
            NpyHeader header = NpyHeader.read(this);
            header.requireData(entry.getSize() - count);
            return header;
        }

        /** Reads to the end, keeps as many bytes as fit the target, and checks the size and the CRC. */
        void readRest(MemorySegment target) throws IOException {
            byte[] buffer = new byte[Math.clamp(entry.getSize(), 1, BUFFER_BYTES)];
            long kept = 0;
            for (int read; count <= entry.getSize() && (read = read(buffer)) >= 0; ) {
                int wanted = (int) Math.min(read, target.byteSize() - kept);
                MemorySegment.copy(buffer, 0, target, ValueLayout.JAVA_BYTE, kept, wanted);
                kept += wanted;
            }
            if (count != entry.getSize()) {
                throw new IOException("the member is damaged: the archive gives it " + entry.getSize()
                        + " bytes, and it has " + (count > entry.getSize() ? "more" : Long.toString(count)));
            }
            if (getChecksum().getValue() != entry.getCrc()) {
                throw new IOException("the member is damaged: its CRC-32 is %08x, and the archive says %08x"
                        .formatted(getChecksum().getValue(), entry.getCrc()));
            }
        }
    }
}
