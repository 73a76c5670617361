package dev.weft.memory.file;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A checkpoint that is to be written in parts. It exists from the moment that its index does.
 *
 * @param parts the header of each part, by its file name
 */
public record SplitCheckpoint(Path index, Map<String, SafetensorsHeader> parts) {
    /** Fills one part after another with at most {@code partBytes} of data, or with one tensor. */
    public static SplitCheckpoint of(
            Path index, List<SafetensorsEntry> entries, Map<String, String> metadata, long partBytes) {
        String name = String.valueOf(index.getFileName());
        if (!name.toLowerCase(Locale.ROOT).endsWith(SafetensorsIndex.SUFFIX)) {
            throw new IllegalArgumentException("the name of an index must end in " + SafetensorsIndex.SUFFIX);
        }
        String stem = name.substring(0, name.length() - SafetensorsIndex.SUFFIX.length());
        List<List<SafetensorsEntry>> groups = group(entries, partBytes);
        Map<String, SafetensorsHeader> parts = new LinkedHashMap<>();
        for (List<SafetensorsEntry> group : groups) {
            parts.put(
                    String.format(Locale.ROOT, "%s-%05d-of-%05d.safetensors", stem, parts.size() + 1, groups.size()),
                    SafetensorsHeader.of(group, metadata));
        }
        return new SplitCheckpoint(index, parts);
    }

    private static List<List<SafetensorsEntry>> group(List<SafetensorsEntry> entries, long partBytes) {
        if (partBytes < 1) {
            throw new IllegalArgumentException("a part must have room for at least 1 byte, not " + partBytes);
        }
        if (entries.isEmpty()) {
            throw new IllegalArgumentException("an index needs at least one tensor");
        }
        List<List<SafetensorsEntry>> groups = new ArrayList<>();
        long room = -1;
        for (SafetensorsEntry entry : entries) {
            if (entry.byteSize() > room) {
                groups.add(new ArrayList<>());
                room = partBytes;
            }
            groups.getLast().add(entry);
            room -= entry.byteSize();
        }
        return groups;
    }
}
