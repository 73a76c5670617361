package dev.weft.memory;

import static dev.weft.memory.FormulaTest.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;

/** Where a tensor's bytes lie, and views of them with another width. */
class ByteViewsTest {
    private final Tensor bytes = Tensor.wrap(new byte[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, 2, 5);

    @Test
    void reinterpretsRowsAtAnyAlignment() {
        Tensor shorts = bytes.withOrder(ByteOrder.BIG_ENDIAN).slice("::-1, 1:").reinterpret(DType.INT16);
        assertEquals("int16[2, 2]", shorts.describe());
        assertArrayEquals(new int[] {0x607, 0x809, 0x102, 0x304}, shorts.toIntArray());
        assertArrayEquals(new long[] {-5, 2}, shorts.byteStrides().orElseThrow());
        assertEquals(6, shorts.byteOffset().orElseThrow());
        shorts.setInt(-2, 1, 1);
        assertArrayEquals(
                new int[] {6, 7, 8, 9, 1, 2, 255, 254},
                shorts.reinterpret(DType.UINT8).toIntArray());
        assertEquals(
                "int32[0, 1]", bytes.slice(":0, 1:").reinterpret(DType.INT32).describe());
    }

    @Test
    void refusesBytesThatMakeNoWholeElements() {
        assertRefused(() -> bytes.reinterpret(DType.INT16), "int8[2, 5]", "int16");
        assertRefused(() -> bytes.transpose().reinterpret(DType.INT16), "int8[5, 2]", "int16");
        assertRefused(() -> bytes.pad(1, 1, 0, 0).reinterpret(DType.INT16), "int8[2, 6]", "int16");
        assertRefused(() -> Tensor.wrap(new int[1]).squeeze().reinterpret(DType.INT8), "int32[]", "int8");
    }

    @Test
    void onlyAStridedViewHasStrides() {
        Tensor view = Tensor.wrap(new int[24], 2, 3, 4).slice("1:, :, 1::2").transpose();
        assertArrayEquals(new long[] {8, 16, 0}, view.byteStrides().orElseThrow());
        assertEquals(52, view.byteOffset().orElseThrow());
        for (Tensor other : new Tensor[] {
            bytes.roll(1, 2), bytes.pad(0, 1, 1, 0), bytes.transpose().reshape(-1)
        }) {
            assertTrue(other.byteStrides().isEmpty() && other.byteOffset().isEmpty(), other::toString);
        }
    }

    @Test
    void aNumberThatDoesNotFitIsRefused() {
        assertRefused(() -> bytes.setInt(300, 0, 0), "300");
        long[] twos = {2, 2};
        assertRefused(() -> bytes.tiles(twos, twos, 300), "int8[2, 5]", "300");
        assertRefused(() -> Formula.of(bytes).abs().tiles(twos, twos, 300), "int8[2, 5]", "300");
    }
}
