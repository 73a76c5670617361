package dev.weft.memory;

import static dev.weft.memory.GgufBytes.ARRAY;
import static dev.weft.memory.GgufBytes.STRING;
import static dev.weft.memory.GgufTest.CASES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GgufRefusalsTest {
    @TempDir
    Path folder;

    private static IOException failure(Path file) {
        try (Arena arena = Arena.ofConfined()) {
            return assertThrows(IOException.class, () -> Gguf.map(file, arena));
        }
    }

    private static void assertRefused(String cause, Path opened, Path blamed) {
        assertEquals(blamed + ": cannot read: " + cause, failure(opened).getMessage());
    }

    private static void assertRefused(String cause, Path file) {
        assertRefused(cause, file, file);
    }

    private void assertRefused(String cause, GgufBytes bytes) throws IOException {
        assertRefused(cause, bytes.writeTo(folder.resolve("a.gguf")));
    }

    private Path sparse(GgufBytes start, long size) throws IOException {
        Path path = start.writeTo(folder.resolve("a.gguf"));
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(size);
        }
        return path;
    }

    @Test
    void anotherFormatOrVersionIsNamed() throws IOException {
        Path file = folder.resolve("a.gguf");
        assertRefused("no such file or folder", file);
        assertRefused("it is a folder", folder);
        assertRefused("the file is empty", Files.writeString(file, ""));
        assertRefused(
                "not a GGUF file: it is a GGML file, of a format from before GGUF", Files.writeString(file, "tjgg"));
        assertRefused("not a GGUF file: it does not start with GGUF", Files.writeString(file, "GGU"));
        assertRefused("it has GGUF version 1, and Weft reads versions 2 and 3", new GgufBytes(1, 0, 0));
        assertRefused("it has GGUF version 4, and Weft reads versions 2 and 3", new GgufBytes(4 << 24, 0, 0));
    }

    @Test
    void aFileThatIsCutAnywhereSaysSo() throws IOException {
        byte[] whole = Files.readAllBytes(CASES.resolve("big.gguf"));
        for (int length = 4; length < whole.length; length += 7) {
            Path cut = Files.write(folder.resolve("cut.gguf"), Arrays.copyOf(whole, length));
            String message = String.valueOf(failure(cut).getMessage());
            assertTrue(message.contains("the file is truncated"), message);
        }
    }

    @Test
    void countsAndLengthsAreCheckedAgainstTheFile() throws IOException {
        String damaged = "the file is truncated or damaged: its ";
        assertRefused(
                damaged + "24 bytes cannot hold 18446744073709551615 tensors after byte 16", new GgufBytes(-1, 0));
        assertRefused(damaged + "24 bytes cannot hold 1 keys after byte 24", new GgufBytes(0, 1));
        assertRefused(
                "key \"k\": " + damaged + "49 bytes cannot hold 2305843009213693952 elements of an array after byte 49",
                new GgufBytes(0, 1).array("k", 12, 1L << 61));
        assertRefused(
                "key \"k\": " + damaged + "45 bytes cannot hold 2147483647 bytes of a string after byte 45",
                new GgufBytes(0, 1).string("k").int32(STRING).int64(Integer.MAX_VALUE));
    }

    @Test
    void theLimitsHold() throws IOException {
        assertRefused(
                "its 1048577 keys are past the limit of 1048576", sparse(new GgufBytes(0, (1 << 20) + 1), 1 << 24));
        assertRefused(
                "key \"k\": the header is past the limit of 1 GiB",
                sparse(new GgufBytes(0, 1).array("k", STRING, 1 << 28), 3L << 30));
        assertRefused(
                "a name of 65536 bytes is past the limit of 65535", new GgufBytes(0, 1).key("k".repeat(65_536), 1));
        assertRefused(
                "tensor \"a\": rank 17 is past the limit of 16", new GgufBytes(1, 0).tensor("a", 0, 0, new long[17]));
        GgufBytes deep = new GgufBytes(0, 1).array("k", ARRAY, 1);
        for (int level = 0; level < 100_000; level++) {
            deep.int32(ARRAY).int64(1);
        }
        assertRefused("key \"k\": arrays are nested past the limit of 16", deep);
    }

    @Test
    void faultyMetadataIsNamed() throws IOException {
        assertRefused("key \"k\\u000a\": a value has the unknown type 13", new GgufBytes(0, 1).array("k\n", 13, 0));
        assertRefused(
                "key \"\\u2028\\u2029\": a value has the unknown type 13",
                new GgufBytes(0, 1).array("\u2028\u2029", 13, 0));
        String alignment = "the value of general.alignment is no integer from 1 to 2^32 - 1";
        assertRefused(alignment, new GgufBytes(0, 1).key("general.alignment", 0));
        assertRefused(
                alignment,
                new GgufBytes(0, 1).string("general.alignment").int32(STRING).string("32"));
    }

    @Test
    void aFaultyTensorIsNamed() throws IOException {
        assertRefused(
                "two tensors are named \"a\"",
                new GgufBytes(2, 0).tensor("a", 0, 0, 1).tensor("a", 0, 32, 1).data(64));
        assertRefused(
                "tensor \"a\": its rows of 128 elements are no whole blocks of Q4_K, which hold 256",
                new GgufBytes(1, 0).tensor("a", 12, 0, 128, 2).data(144));
        assertRefused(
                "tensor \"a\": its offset 4 is no multiple of the alignment 32",
                new GgufBytes(1, 0).tensor("a", 0, 4, 1).data(64));
        assertRefused(
                "tensor \"a\": its offset 0 makes it overlap \"b\"",
                new GgufBytes(2, 0).tensor("b", 0, 32, 1).tensor("a", 0, 0, 9).data(64));
        assertRefused(
                "tensor \"a\": its offset 18446744073709551584 is past any file",
                new GgufBytes(1, 0).tensor("a", 0, -32, 1).data(64));
        assertRefused(
                "tensor \"a\": a row of float32[0, 4611686018427387904] is past the limit of 2^63 - 1 bytes",
                new GgufBytes(1, 0).tensor("a", 0, 0, 1L << 62, 0));
        assertRefused("tensor \"a\": shape [-1] has the negative extent -1", new GgufBytes(1, 0).tensor("a", 0, 0, -1));
    }

    private Path part(String file, int index, int count, int tensors, String tensor) throws IOException {
        return new GgufBytes(1, 3)
                .key("split.no", index)
                .key("split.count", count)
                .key("split.tensors.count", tensors)
                .tensor(tensor, 0, 0, 1)
                .data(4)
                .writeTo(folder.resolve(file));
    }

    @Test
    void partsMustAllBeThereAndFit() throws IOException {
        Path first = part("m-00001-of-00002.GGUF", 0, 2, 2, "a");
        String name = "m-00002-of-00002.GGUF";
        assertRefused("part 2 of 2 of the model is missing", first, folder.resolve(name));
        assertEquals(NoSuchFileException.class, failure(first).getClass());
        assertRefused("it is named as part 2 of 2, but its header says part 2 of 3", first, part(name, 1, 3, 2, "b"));
        assertRefused("an earlier part also has the tensor \"a\"", first, part(name, 1, 2, 2, "a"));
        assertRefused(
                "its byte order or its split.tensors.count differs from that of part 1 of 2",
                first,
                part(name, 1, 2, 3, "b"));
        assertRefused(
                "the model should have 3 tensors, and its parts have 2", part("m-00001-of-00002.GGUF", 0, 2, 3, "a"));
        assertRefused("it is one of 2 parts, but has no split.no below that", part(name, 2, 2, 2, "b"));
        assertRefused(
                "it is part 1 of 2 of a model, and the others cannot be found unless its name ends in -00001-of-00002.gguf",
                part("renamed.gguf", 0, 2, 2, "a"));
    }
}
