package dev.weft.stubs.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.weft.stubs.NeedsStubs;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NeedsStubs.class)
class CodePagesTest {
    /** mov eax, 42; ret */
    private static final byte[] ANSWER = {(byte) 0xB8, 42, 0, 0, 0, (byte) 0xC3};

    @Test
    void codeRunsAndCannotBeWritten() throws IOException {
        CodePages pages = CodePages.holding(ANSWER);
        MemorySegment none = MemorySegment.NULL;
        try {
            assertEquals(
                    42,
                    Downcalls.call(
                            MemorySegment.ofAddress(pages.address), none, 0, none, 0, none, 0, 0, 0, 0, 0, 0, 0));
            assertEquals("r-xp", modeAt(pages.address));
        } finally {
            Reference.reachabilityFence(pages);
        }
    }

    @Test
    void droppedPagesAreUnmapped() throws Exception {
        // Far longer than the page that may take its place.
        long middle = CodePages.holding(new byte[8 << 20]).address + (4 << 20);
        for (int turn = 0; turn < 200 && modeAt(middle).equals("r-xp"); turn++) {
            System.gc();
            Thread.sleep(10);
            assertNotEquals(0, CodePages.holding(ANSWER).address);
        }
        assertNotEquals("r-xp", modeAt(middle));
    }

    private static String modeAt(long address) throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
            String[] words = line.split("[- ]", 3);
            if (Long.parseUnsignedLong(words[0], 16) <= address && address < Long.parseUnsignedLong(words[1], 16)) {
                return words[2].substring(0, 4);
            }
        }
        return "none";
    }
}
