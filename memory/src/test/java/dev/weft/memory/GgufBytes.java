package dev.weft.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Spells out a little-endian GGUF file field by field, so that a test can get any of them wrong. */
final class GgufBytes {
    static final int UINT32 = 4;
    static final int STRING = 8;
    static final int ARRAY = 9;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    GgufBytes(long tensors, long keys) {
        this(3, tensors, keys);
    }

    GgufBytes(int version, long tensors, long keys) {
        raw("GGUF".getBytes(UTF_8)).int32(version).int64(tensors).int64(keys);
    }

    GgufBytes raw(byte... more) {
        bytes.writeBytes(more);
        return this;
    }

    GgufBytes int32(int value) {
        return raw((byte) value, (byte) (value >> 8), (byte) (value >> 16), (byte) (value >> 24));
    }

    GgufBytes int64(long value) {
        return int32((int) value).int32((int) (value >> 32));
    }

    GgufBytes string(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        return int64(utf8.length).raw(utf8);
    }

    GgufBytes key(String key, int value) {
        return string(key).int32(UINT32).int32(value);
    }

    GgufBytes array(String key, int type, long count) {
        return string(key).int32(ARRAY).int32(type).int64(count);
    }

    /** The extents are in ggml's order. */
    GgufBytes tensor(String name, int type, long offset, long... extents) {
        string(name).int32(extents.length);
        for (long extent : extents) {
            int64(extent);
        }
        return int32(type).int64(offset);
    }

    /** Pads to the default alignment, and adds the bytes 0, 1, 2 and so on. */
    GgufBytes data(int length) {
        raw(new byte[Math.floorMod(-bytes.size(), 32)]);
        for (int k = 0; k < length; k++) {
            bytes.write(k);
        }
        return this;
    }

    Path writeTo(Path file) throws IOException {
        return Files.write(file, bytes.toByteArray());
    }
}
