package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.Npy;
import dev.weft.memory.Npz;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code weft info} and {@code weft view} on an npy file of records. */
class RecordsTest {
    private static final Path RECORDS = Path.of("../../memory/src/test/resources/records/others.npy");

    @TempDir
    Path folder;

    @Test
    void infoListsEveryField() {
        assertEquals(Outcome.success("""
                a  int16[4]    8 bytes
                b  float32[4]  16 bytes
                2 tensors, 24 bytes
                field s: |S3[4], of a type that Weft lacks
                field u: <U2[4], of a type that Weft lacks
                field t: <M8[ns][4], of a type that Weft lacks
                field v: |V5[4], of a type that Weft lacks
                field g: <f16[4], of a type that Weft lacks
                """), Outcome.of("info", RECORDS));
    }

    @Test
    void viewWritesOneField() throws IOException {
        Path out = folder.resolve("b.npz");
        assertTrue(Outcome.of("view", RECORDS, out).err().contains("choose one, as in --tensor \"a\""));
        assertEquals(Outcome.success(""), Outcome.of("view", RECORDS, out, "--tensor", "b", "--flip", "0"));
        try (Arena arena = Arena.ofConfined();
                Npz expected = Npz.open(RECORDS.resolveSibling("others.npz"), arena);
                Npz written = Npz.open(out, arena)) {
            assertTrue(expected.get("b").flip(0).contentEquals(written.get("b")));
            Path plain = folder.resolve("a.npy");
            assertEquals(Outcome.success(""), Outcome.of("view", RECORDS, plain, "--tensor", "a"));
            assertTrue(expected.get("a").contentEquals(Npy.read(plain, arena)));
        }
    }

    @Test
    void viewDoesNotWriteOverRecordsUnasked() throws IOException {
        Path out = Files.copy(RECORDS, folder.resolve("records.npy"));
        Outcome outcome = Outcome.of("view", RECORDS.resolveSibling("others.npz"), out, "--tensor", "b");
        assertTrue(outcome.err().contains("which would be lost"), outcome.err());
        assertEquals(-1, Files.mismatch(RECORDS, out));
    }
}
