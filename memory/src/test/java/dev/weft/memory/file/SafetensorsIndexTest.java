package dev.weft.memory.file;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import org.junit.jupiter.api.Test;

class SafetensorsIndexTest {
    @Test
    void writesNoIndexThatItWouldNotRead() {
        // Three bytes each, so that the limit is seen to count bytes.
        SafetensorsIndex index = new SafetensorsIndex(Map.of("€".repeat(SafetensorsHeader.MAX_LENGTH / 3), "part"));
        Exception e = assertThrows(IllegalArgumentException.class, () -> index.encode(0));
        assertTrue(e.getMessage().endsWith("bytes is past the limit of 100 MB"), e.getMessage());
    }
}
