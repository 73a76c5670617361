package dev.weft.memory.file;

import com.google.gson.stream.JsonToken;
import dev.weft.memory.machine.Quotes;
import dev.weft.views.Shape;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads a safetensors header, and makes every check of the format's own reader. */
final class SafetensorsHeaderParser {
    private static final int MAX_RANK = 64;

    private record Placed(SafetensorsEntry entry, long begin, long end) {}

    private final List<Placed> tensors = new ArrayList<>();
    private final Map<String, String> metadata = new LinkedHashMap<>();

    private SafetensorsHeaderParser() {}

    /** Reads no byte beyond a sound header. The size of the whole file is absent for a stream. */
    static SafetensorsHeader read(InputStream in, OptionalLong size) throws IOException {
        byte[] start = in.readNBytes(Long.BYTES + 1);
        int length = length(start, in, size.orElse(Long.MAX_VALUE));
        PushbackInputStream rest = new PushbackInputStream(in);
        rest.unread(start[Long.BYTES]);
        return StrictJson.read("the header", new Text(rest, length), new SafetensorsHeaderParser()::members)
                .covering((long) Long.BYTES + length, size);
    }

    /** The format has no magic bytes. Any other kind of file shows itself by a length that cannot be. */
    private static int length(byte[] start, InputStream rest, long size) throws IOException {
        if (start.length <= Long.BYTES) {
            throw new IOException(
                    start.length == 0 ? "the file is empty" : "the file is truncated: it ends inside its header");
        }
        long length = ByteBuffer.wrap(start).order(ByteOrder.LITTLE_ENDIAN).getLong();
        boolean inLimit = length > 0 && length <= SafetensorsHeader.MAX_LENGTH;
        if (inLimit && length <= size - Long.BYTES && " \t\r\n{".indexOf(start[Long.BYTES]) >= 0) {
            return (int) length;
        }
        if (start[Long.BYTES] != '{' || length == 0) {
            byte[] more = Arrays.copyOf(start, Signatures.LENGTH);
            int count = start.length + rest.readNBytes(more, start.length, more.length - start.length);
            throw Signatures.notA(
                    "a safetensors file",
                    Arrays.copyOf(more, count),
                    "it does not start with a length and a JSON object");
        }
        if (!inLimit) {
            throw new IOException(
                    "the header of " + Long.toUnsignedString(length) + " bytes is past the limit of 100 MB");
        }
        throw truncated(length, null);
    }

    private static IOException truncated(long length, @Nullable IOException symptom) {
        return new IOException("the file is truncated: it ends inside its header of " + length + " bytes", symptom);
    }

    /** The header's JSON. An early end is reported here, since the JSON reader would take it for bad syntax. */
    private static final class Text extends InputStream {
        private final InputStream in;
        private final int length;
        private int done;

        Text(InputStream in, int length) {
            this.in = in;
            this.length = length;
        }

        @Override
        public int read() throws IOException {
            byte[] one = readNBytes(1);
            return one.length == 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] buffer, int offset, int most) throws IOException {
            if (done == length && most > 0) {
                return -1;
            }
            int read;
            try {
                read = in.read(buffer, offset, Math.min(most, length - done));
            } catch (EOFException e) {
                throw truncated(length, e);
            }
            if (read < 0) {
                throw truncated(length, null);
            }
            done += read;
            return read;
        }
    }

    private SafetensorsHeaderParser members(StrictJson json) throws IOException {
        json.object(name -> {
            if (!name.equals(SafetensorsHeader.METADATA)) {
                tensors.add(new Fields().read(json, name));
            } else if (json.at(JsonToken.NULL)) {
                json.skip();
            } else {
                json.object(key -> metadata.put(key, json.string()));
            }
        });
        return this;
    }

    private SafetensorsHeader covering(long dataStart, OptionalLong size) throws IOException {
        tensors.sort(Comparator.comparingLong(Placed::begin).thenComparingLong(Placed::end));
        long end = 0;
        for (Placed tensor : tensors) {
            if (tensor.begin() != end) {
                throw new IOException("tensor " + Quotes.quote(tensor.entry().name())
                        + (tensor.begin() < end ? " overlaps another" : " follows a hole") + ": it starts at offset "
                        + tensor.begin() + ", and the data before it ends at " + end);
            }
            end = tensor.end();
        }
        if (size.isPresent()) {
            SafetensorsHeader.requireData(end, size.getAsLong() - dataStart);
        }
        if (end > Long.MAX_VALUE - dataStart) {
            throw new IOException("the tensors are past the limit of 2^63 - 1 bytes");
        }
        return new SafetensorsHeader(tensors.stream().map(Placed::entry).toList(), metadata, dataStart);
    }

    /** One tensor's object, whose keys come in any order. The format's own reader ignores unknown keys too. */
    private static final class Fields {
        private @Nullable String type;
        private long @Nullable [] extents;
        private long @Nullable [] offsets;

        Placed read(StrictJson json, String name) throws IOException {
            json.object(key -> {
                switch (key) {
                    case "dtype" -> type = json.string();
                    case "shape" -> extents = json.counts(MAX_RANK);
                    case "data_offsets" -> offsets = json.counts(2);
                    default -> json.skip();
                }
            });
            if (type == null || extents == null || offsets == null) {
                throw new IllegalArgumentException(
                        "the tensor has no " + (type == null ? "dtype" : extents == null ? "shape" : "data_offsets"));
            }
            if (offsets.length != 2 || offsets[1] < offsets[0]) {
                throw new IllegalArgumentException(
                        "the data_offsets " + Arrays.toString(offsets) + " are not a start and an end");
            }
            SafetensorsEntry entry = new SafetensorsEntry(name, type, Shape.of(extents), offsets[1] - offsets[0]);
            return new Placed(entry, offsets[0], offsets[1]);
        }
    }
}
