package dev.weft.memory.file;

import dev.weft.memory.file.GgufTensor.Entry;
import dev.weft.memory.machine.Quotes;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/** One GGUF file, under one read-only mapping. Its metadata and its tensors are in the order of its header. */
public record GgufFile(
        Path path,
        int version,
        ByteOrder order,
        SequencedMap<String, GgufItem> metadata,
        SequencedMap<String, GgufTensor> tensors) {
    private static final String MAGIC = "GGUF";
    private static final String ALIGNMENT = "general.alignment";
    private static final int DEFAULT_ALIGNMENT = 32;
    private static final int MOST_ENTRIES = 1 << 20;

    /** A key, a type and one byte. */
    private static final int LEAST_PAIR_BYTES = 13;

    /** Every exception names the file. */
    static GgufFile map(Path path, Arena arena) throws IOException {
        try (FileChannel channel = FileChannel.open(FileErrors.requireMappable(path))) {
            byte[] start = Signatures.startOf(channel);
            if (!new String(start, StandardCharsets.ISO_8859_1).startsWith(MAGIC)) {
                throw Signatures.notA("a GGUF file", start, "it does not start with " + MAGIC);
            }
            // Nothing states the byte order, but a version is small.
            boolean big = start.length > 7 && start[4] == 0 && start[5] == 0;
            MemorySegment contents = MappedFiles.map(path, channel, MapMode.READ_ONLY, 0, channel.size(), arena);
            return parse(path, contents, big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        } catch (IOException e) {
            throw FileErrors.of("read", path, e);
        }
    }

    private static GgufFile parse(Path path, MemorySegment contents, ByteOrder order) throws IOException {
        GgufCursor in = new GgufCursor(contents, order);
        in.skip(MAGIC.length());
        int version = in.readInt();
        if (version != 2 && version != 3) {
            throw new IOException(
                    "it has GGUF version " + Integer.toUnsignedString(version) + ", and Weft reads versions 2 and 3");
        }
        int tensorCount = readCount(in, "tensors", Entry.LEAST_BYTES);
        SequencedMap<String, GgufItem> metadata = readMetadata(in, readCount(in, "keys", LEAST_PAIR_BYTES));
        SequencedMap<String, Entry> entries = new LinkedHashMap<>();
        for (int k = 0; k < tensorCount; k++) {
            Entry entry = Entry.read(in);
            if (entries.put(entry.name(), entry) != null) {
                throw new IOException("two tensors are named " + Quotes.quote(entry.name()));
            }
        }
        long alignment = integer(metadata, ALIGNMENT, 1, DEFAULT_ALIGNMENT);
        // A file with no data may end before the padding.
        long dataStart = Math.min(Math.ceilDiv(in.position(), alignment) * alignment, contents.byteSize());
        Map<String, MemorySegment> rooms = rooms(entries.values(), contents.asSlice(dataStart), alignment);
        SequencedMap<String, GgufTensor> tensors = new LinkedHashMap<>();
        entries.forEach((name, entry) ->
                tensors.put(name, entry.in(path, rooms.getOrDefault(name, contents.asSlice(0, 0)))));
        return new GgufFile(path, version, order, metadata, tensors);
    }

    private static int readCount(GgufCursor in, String things, int leastBytes) throws IOException {
        int count = in.readCount(things, leastBytes);
        if (count > MOST_ENTRIES) {
            throw new IOException("its " + count + " " + things + " are past the limit of " + MOST_ENTRIES);
        }
        return count;
    }

    private static SequencedMap<String, GgufItem> readMetadata(GgufCursor in, int count) throws IOException {
        SequencedMap<String, GgufItem> metadata = new LinkedHashMap<>();
        for (int k = 0; k < count; k++) {
            String key = in.readName();
            try {
                // Older versions of the Python package wrote a key again each time that it was set.
                metadata.putIfAbsent(key, GgufItem.read(in));
            } catch (IOException e) {
                throw new IOException("key " + Quotes.quote(key) + ": " + e.getMessage(), e);
            }
        }
        return metadata;
    }

    /** The bytes from each tensor to the next, for those that are not empty. */
    private static Map<String, MemorySegment> rooms(Collection<Entry> entries, MemorySegment data, long alignment)
            throws IOException {
        List<Entry> sorted = entries.stream()
                .filter(entry -> entry.leastBytes() > 0)
                .sorted(Comparator.comparingLong(Entry::offset))
                .toList();
        Map<String, MemorySegment> rooms = new HashMap<>();
        for (int k = 0; k < sorted.size(); k++) {
            Entry entry = sorted.get(k);
            long end = k + 1 < sorted.size() ? Math.min(sorted.get(k + 1).offset(), data.byteSize()) : data.byteSize();
            if (entry.offset() % alignment != 0) {
                throw refusal(entry, "is no multiple of the alignment " + alignment);
            }
            if (entry.leastBytes() > data.byteSize() - entry.offset()) {
                throw refusal(
                        entry,
                        "leaves no room for its " + entry.leastBytes() + " bytes in the " + data.byteSize()
                                + " bytes of data: the file is truncated or damaged");
            }
            if (entry.leastBytes() > end - entry.offset()) {
                throw refusal(
                        entry,
                        "makes it overlap " + Quotes.quote(sorted.get(k + 1).name()));
            }
            rooms.put(entry.name(), data.asSlice(entry.offset(), end - entry.offset()));
        }
        return rooms;
    }

    private static IOException refusal(Entry entry, String fault) {
        return new IOException("tensor " + Quotes.quote(entry.name()) + ": its offset " + entry.offset() + " " + fault);
    }

    /** The value of a key that the reader itself obeys. */
    static long integer(Map<String, GgufItem> metadata, String key, long least, long absent) throws IOException {
        GgufItem item = metadata.get(key);
        if (item == null) {
            return absent;
        }
        long value = item.isInteger() ? item.tensor().getLong() : -1;
        if (value < least || value >= 1L << Integer.SIZE) {
            throw new IOException("the value of " + key + " is no integer from " + least + " to 2^32 - 1");
        }
        return value;
    }
}
