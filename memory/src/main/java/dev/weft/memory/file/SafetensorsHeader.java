package dev.weft.memory.file;

import com.google.gson.stream.JsonWriter;
import dev.weft.memory.machine.Quotes;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.SequencedMap;
import java.util.TreeMap;

/**
 * What comes before the data in a safetensors file: a length, and JSON that gives each tensor its bytes. The tensors
 * follow it without a gap, row-major and little-endian.
 *
 * <p>To write a file, lay a header out with {@link #of}, put {@link #encode} at position 0, and each tensor at its
 * {@link #position}.
 */
public final class SafetensorsHeader {
    static final int MAX_LENGTH = 100_000_000;
    static final String METADATA = "__metadata__";

    /** Wide types first, so that every tensor is aligned. A type of unknown width comes last. */
    private static final Comparator<SafetensorsEntry> FILE_ORDER = Comparator.comparing(
                    (SafetensorsEntry entry) ->
                            SafetensorsType.named(entry.type()).orElse(null),
                    Comparator.nullsLast(Comparator.<SafetensorsType>naturalOrder()))
            .thenComparing(SafetensorsEntry::name, Names.ORDER);

    private final SequencedMap<String, SafetensorsEntry> entries = new LinkedHashMap<>();
    private final Map<String, Long> positions = new HashMap<>();
    private final Map<String, String> metadata;
    private final long dataStart;
    private final long fileSize;

    SafetensorsHeader(List<SafetensorsEntry> inFileOrder, Map<String, String> metadata, long dataStart) {
        long position = dataStart;
        for (SafetensorsEntry entry : inFileOrder) {
            if (entries.put(entry.name(), entry) != null) {
                throw new IllegalArgumentException("two tensors are named " + Quotes.quote(entry.name()));
            }
            if (entry.byteSize() > Long.MAX_VALUE - position) {
                throw new IllegalArgumentException("the tensors are past the limit of 2^63 - 1 bytes");
            }
            positions.put(entry.name(), position);
            position += entry.byteSize();
        }
        this.metadata = Collections.unmodifiableMap(metadata);
        this.dataStart = dataStart;
        this.fileSize = position;
    }

    /**
     * Lays tensors out as the format's own writer does, so the order of the arguments changes no byte.
     *
     * @throws IllegalArgumentException if a name repeats or is {@code __metadata__}, a text is not Unicode, or the
     *     header is past 100 MB
     */
    public static SafetensorsHeader of(Collection<SafetensorsEntry> entries, Map<String, String> metadata) {
        List<SafetensorsEntry> inFileOrder = entries.stream().sorted(FILE_ORDER).toList();
        Map<String, String> sorted = new TreeMap<>(metadata);
        return new SafetensorsHeader(inFileOrder, sorted, encode(inFileOrder, sorted).length);
    }

    /** Reads a file's header, and checks that its tensors cover the rest of the file exactly once. */
    public static SafetensorsHeader read(FileChannel channel) throws IOException {
        long size = channel.size();
        return SafetensorsHeaderParser.read(new FileRange(channel, 0, size), OptionalLong.of(size));
    }

    /** Refuses any other number of bytes after the header than the tensors take. */
    static void requireData(long needed, long available) throws IOException {
        if (needed != available) {
            throw new IOException("the file is "
                    + (available < needed
                            ? "shorter than its header says, as after an interrupted download"
                            : "longer than its header says")
                    + ": the tensors take " + needed + " bytes, and there are " + available);
        }
    }

    /** The tensors by name, in the order of their data. */
    public SequencedMap<String, SafetensorsEntry> entries() {
        return Collections.unmodifiableSequencedMap(entries);
    }

    public Map<String, String> metadata() {
        return metadata;
    }

    /** Where a tensor's bytes start, from the start of the file. */
    public long position(String name) {
        return Objects.requireNonNull(positions.get(name), name);
    }

    /** The size of the header, its length included. */
    long dataStart() {
        return dataStart;
    }

    /** The size of the header and all tensors. */
    public long fileSize() {
        return fileSize;
    }

    /** The bytes before the first tensor, for a header that {@link #of} made. One that was read may be spaced otherwise. */
    public byte[] encode() {
        return encode(entries.values(), metadata);
    }

    private static byte[] encode(Collection<SafetensorsEntry> entries, Map<String, String> metadata) {
        byte[] text = json(entries, metadata).getBytes(StandardCharsets.UTF_8);
        int padding = Math.floorMod(-text.length, Long.BYTES);
        if (text.length > MAX_LENGTH) {
            throw new IllegalArgumentException("the header of " + text.length + " bytes is past the limit of 100 MB");
        }
        return ByteBuffer.allocate(Long.BYTES + text.length + padding)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong((long) text.length + padding)
                .put(text)
                .put(" ".repeat(padding).getBytes(StandardCharsets.UTF_8))
                .array();
    }

    private static String json(Collection<SafetensorsEntry> entries, Map<String, String> metadata) {
        StringWriter text = new StringWriter();
        try (JsonWriter json = new JsonWriter(text)) {
            json.beginObject();
            if (!metadata.isEmpty()) {
                json.name(METADATA).beginObject();
                for (Map.Entry<String, String> each : metadata.entrySet()) {
                    json.name(Names.requireUnicode(each.getKey())).value(Names.requireUnicode(each.getValue()));
                }
                json.endObject();
            }
            long offset = 0;
            for (SafetensorsEntry entry : entries) {
                write(json, entry, offset);
                offset += entry.byteSize();
            }
            json.endObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static void write(JsonWriter json, SafetensorsEntry entry, long offset) throws IOException {
        if (entry.name().equals(METADATA)) {
            throw new IllegalArgumentException("the format keeps the name " + METADATA + " for itself");
        }
        json.name(Names.requireUnicode(entry.name())).beginObject();
        json.name("dtype").value(entry.type());
        json.name("shape").beginArray();
        for (long extent : entry.shape().toArray()) {
            json.value(extent);
        }
        json.endArray();
        json.name("data_offsets").beginArray();
        json.value(offset).value(offset + entry.byteSize());
        json.endArray().endObject();
    }
}
