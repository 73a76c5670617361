package dev.weft.memory.execution;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Which part of which file each of Weft's mappings shows. Two mappings of one file differ in their addresses alone. */
public final class FileRanges {
    private record Range(Object file, long position, long byteSize) {}

    /** The mappings of each arena, by address. They are forgotten when nothing refers to the arena any more. */
    private static final Map<MemorySegment.Scope, NavigableMap<Long, Range>> KNOWN = new WeakHashMap<>();

    private FileRanges() {}

    /** Notes that a mapping starts at a position in a file. Two files are the same if their identities are equal. */
    public static synchronized void remember(MemorySegment mapping, Object file, long position) {
        KNOWN.computeIfAbsent(mapping.scope(), _ -> new TreeMap<>())
                .put(mapping.address(), new Range(file, position, mapping.byteSize()));
    }

    static boolean overlap(Operand one, Operand other) {
        Range first = find(one.reach());
        Range second = find(other.reach());
        return first != null
                && second != null
                && first.file().equals(second.file())
                && Math.max(first.position(), second.position())
                        < Math.min(first.position() + first.byteSize(), second.position() + second.byteSize());
    }

    private static synchronized @Nullable Range find(MemorySegment part) {
        NavigableMap<Long, Range> mappings = KNOWN.get(part.scope());
        Map.Entry<Long, Range> mapping = mappings == null ? null : mappings.floorEntry(part.address());
        if (mapping == null) {
            return null;
        }
        Range whole = mapping.getValue();
        long skipped = part.address() - mapping.getKey();
        return skipped < whole.byteSize() ? new Range(whole.file(), whole.position() + skipped, part.byteSize()) : null;
    }
}
