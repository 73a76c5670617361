package dev.weft.cli;

import dev.weft.images.Images;
import dev.weft.memory.NamedTensors;
import dev.weft.memory.Npy;
import dev.weft.memory.Npz;
import dev.weft.memory.Safetensors;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;

/** What a command may write over without {@code --replace}: an earlier version of its result, and nothing else. */
final class Overwriting {
    private static final Pattern PICTURE = Pattern.compile(
            "<svg xmlns=\"[^\"]*\" width=\"\\d+\" height=\"\\d+\" viewBox=\"[^\"]*\" role=\"img\" font-family=");
    private static final int PICTURE_START_BYTES = 256;

    private Overwriting() {}

    /** Refuses a file that holds anything but a tensor of this name, and metadata under these keys. */
    static void requireOnlyTensor(Path file, String name, Set<String> keys) throws IOException {
        if (!hasContents(file)) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            switch (FileFormat.of(file)) {
                case NPY -> requireOneArray(file, arena);
                case NPZ -> {
                    try (Npz archive = Npz.open(file, arena)) {
                        requireOnly(file, archive, name, keys);
                    }
                }
                case PICTURE -> {
                    if (!Images.isAt(file)) {
                        throw refusal(file, "something other than a picture");
                    }
                }
                case SAFETENSORS, CHECKPOINT -> requireOnly(file, Safetensors.map(file, arena), name, keys);
                case GGUF -> throw OutputNames.notForTensor(file);
            }
        } catch (FileAlreadyExistsException e) {
            throw e;
        } catch (FileSystemException e) {
            throw refusal(file, "unknown contents (" + e.getReason() + ")");
        } catch (OutOfMemoryError e) {
            // Or the input would get the blame.
            throw refusal(file, "unknown contents (" + Complaints.outOfMemory(e) + ")");
        }
    }

    /** Refuses a file that is no picture of a layout. */
    static void requireOnlyPicture(Path file) throws IOException {
        if (hasContents(file)) {
            String start = new String(startOf(file, PICTURE_START_BYTES), StandardCharsets.ISO_8859_1);
            if (!PICTURE.matcher(start).lookingAt()) {
                throw refusal(file, "something other than a picture of a layout");
            }
        }
    }

    /** An empty file, as from mktemp, has nothing to lose. The writer refuses what is no regular file. */
    private static boolean hasContents(Path file) throws IOException {
        return Files.isRegularFile(file) && Files.size(file) > 0;
    }

    /** NumPy can save one array after another in a file. */
    private static void requireOneArray(Path file, Arena arena) throws IOException {
        long dataBytes = Npy.map(file, arena).segment().byteSize();
        // Six magic bytes and two of the version come before the header's length, which grew in version 2.
        ByteBuffer start = ByteBuffer.wrap(startOf(file, 12)).order(ByteOrder.LITTLE_ENDIAN);
        long headerBytes = start.get(6) == 1 ? 10 + Short.toUnsignedInt(start.getShort(8)) : 12 + start.getInt(8);
        long rest = Files.size(file) - headerBytes - dataBytes;
        if (rest > 0) {
            throw refusal(file, rest + " more bytes after its first array");
        }
    }

    private static void requireOnly(Path file, NamedTensors held, String name, Set<String> keys) throws IOException {
        for (String other : held.names()) {
            if (!other.equals(name)) {
                throw refusal(file, "other tensors, such as \"" + Terminal.harmless(other) + '"');
            }
        }
        for (String key : held.metadata().keySet()) {
            if (!keys.contains(key)) {
                throw refusal(file, "other metadata, such as \"" + Terminal.harmless(key) + '"');
            }
        }
    }

    private static byte[] startOf(Path file, int count) throws IOException {
        if (!Files.isReadable(file)) {
            throw refusal(file, "unknown contents (cannot read: permission denied)");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(count);
        }
    }

    private static FileAlreadyExistsException refusal(Path file, String contents) {
        return new FileAlreadyExistsException(
                file.toString(),
                null,
                "cannot write: it holds " + contents
                        + ", which would be lost; choose another file, or ask to replace it (--replace)");
    }
}
