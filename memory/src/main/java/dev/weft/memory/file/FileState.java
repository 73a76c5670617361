package dev.weft.memory.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the system says of a file at one moment. It shows a change, where a checksum would cost a pass over the data.
 *
 * @param version the size and the times, which are the same on every machine. The time of the last status change also
 *     shows a rewrite that keeps the time of modification, as {@code cp -p} does.
 * @param identity tells this file from another under the same path, on this machine
 * @param deleted whether the file was losing its last name just then
 */
public record FileState(
        Path path,
        SortedMap<String, Object> version,
        @Nullable Object identity,
        boolean deleted) {
    private static final String BASIC = "size,lastModifiedTime,fileKey";

    public static FileState of(Path path) throws IOException {
        boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
        Map<String, Object> facts = Files.readAttributes(path, unix ? "unix:" + BASIC + ",ctime,nlink" : BASIC);
        SortedMap<String, Object> version = new TreeMap<>(facts);
        Object identity = version.remove("fileKey");
        boolean deleted = Objects.equals(version.remove("nlink"), 0);
        return new FileState(path, version, identity, deleted);
    }

    long modifiedMillis() {
        return ((FileTime) Objects.requireNonNull(version.get("lastModifiedTime"))).toMillis();
    }

    /** Whether this very file has changed since. To replace or delete it does no harm to those who have it open. */
    boolean isRewritten() {
        try {
            FileState now = of(path);
            return !now.deleted && Objects.equals(now.identity, identity) && !now.version.equals(version);
        } catch (IOException _) {
            return false;
        }
    }

    /** What to report of a failed read: a file that is being rewritten looks damaged, but is not. */
    IOException causeOf(IOException failure) {
        return isRewritten() ? changed(failure) : failure;
    }

    static IOException changed(@Nullable IOException symptom) {
        return new IOException("the file changed while it was read", symptom);
    }
}
