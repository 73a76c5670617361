package dev.weft.images;

import com.drew.lang.StreamReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/**
 * Verifies a PNG's checksums while metadata-extractor walks its chunks. Neither that nor ImageIO does, and a damaged
 * palette would give wrong colours. The walk reads no integer but a chunk's length, and skips each checksum in one call.
 */
final class CheckedChunks extends StreamReader {
    private static final int TYPE_BYTES = 4;

    private final CRC32 crc;
    private long checksumAt = -1;
    private boolean intact = true;

    CheckedChunks(InputStream file) {
        this(file, new CRC32());
    }

    private CheckedChunks(InputStream file, CRC32 crc) {
        super(new CheckedInputStream(file, crc));
        this.crc = crc;
    }

    /** A chunk is refused only when the next begins. The last holds nothing, and some writers get its checksum wrong. */
    @Override
    public int getInt32() throws IOException {
        if (!intact) {
            throw new IOException("it is damaged: the checksum at byte " + checksumAt + " does not match");
        }
        int length = super.getInt32();
        checksumAt = getPosition() + TYPE_BYTES + length;
        crc.reset();
        return length;
    }

    @Override
    public void skip(long count) throws IOException {
        if (count == Integer.BYTES && getPosition() == checksumAt) {
            int computed = (int) crc.getValue();
            intact = computed == super.getInt32();
        } else {
            super.skip(count);
        }
    }
}
