package dev.weft.memory.file;

import com.google.gson.stream.JsonToken;
import dev.weft.memory.machine.Quotes;
import dev.weft.views.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a safetensors header, and makes every check of the format's own reader. */
final class SafetensorsHeaderParser {
    private static final int MAX_RANK = 64;

    private record Placed(SafetensorsEntry entry, long begin, long end) {}

    private final List<Placed> tensors = new ArrayList<>();
    private final Map<String, String> metadata = new LinkedHashMap<>();

    private SafetensorsHeaderParser() {}

    static SafetensorsHeader read(FileChannel channel) throws IOException {
        long dataStart = (long) Long.BYTES + length(channel);
        FileRange text = new FileRange(channel, Long.BYTES, dataStart);
        return StrictJson.read("the header", text, new SafetensorsHeaderParser()::members)
                .covering(dataStart, channel.size() - dataStart);
    }

    /** The format has no magic bytes. Any other kind of file shows itself by a length that cannot be. */
    private static int length(FileChannel channel) throws IOException {
        byte[] start = Signatures.startOf(channel);
        if (start.length <= Long.BYTES) {
            throw new IOException(
                    start.length == 0 ? "the file is empty" : "the file is truncated: it ends inside its header");
        }
        long length = ByteBuffer.wrap(start).order(ByteOrder.LITTLE_ENDIAN).getLong();
        boolean inLimit = length > 0 && length <= SafetensorsHeader.MAX_LENGTH;
        if (inLimit && length <= channel.size() - Long.BYTES && " \t\r\n{".indexOf(start[Long.BYTES]) >= 0) {
            return (int) length;
        }
        if (start[Long.BYTES] != '{' || length == 0) {
            throw Signatures.notA("a safetensors file", start, "it does not start with a length and a JSON object");
        }
        if (!inLimit) {
            throw new IOException(
                    "the header of " + Long.toUnsignedString(length) + " bytes is past the limit of 100 MB");
        }
        throw new IOException("the file is truncated: it ends inside its header of " + length + " bytes");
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

    private SafetensorsHeader covering(long dataStart, long available) throws IOException {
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
        if (end != available) {
            throw new IOException("the file is "
                    + (available < end
                            ? "shorter than its header says, as after an interrupted download"
                            : "longer than its header says")
                    + ": the tensors take " + end + " bytes, and there are " + available);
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
