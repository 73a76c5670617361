package dev.weft.memory;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.MemoryLayout.PathElement.sequenceElement;
import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.MemoryLayout.unionLayout;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StructsTest {
    private static final MemoryLayout POINT = structLayout(
            JAVA_FLOAT.withName("x"), JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN).withName("y"));
    private static final MemoryLayout BODY = structLayout(
            JAVA_BOOLEAN.withName("alive"),
            JAVA_BYTE.withName("kind"),
            JAVA_CHAR.withName("letter"),
            paddingLayout(4).withName("gap"),
            POINT.withName("at"),
            sequenceLayout(3, POINT).withName("trail"),
            sequenceLayout(2, sequenceLayout(4, JAVA_SHORT)).withName("grid"),
            unionLayout(JAVA_LONG.withName("bits"), JAVA_DOUBLE.withName("mass")),
            ADDRESS.withName("next"));

    @AutoClose
    private final Arena arena = Arena.ofConfined();

    private final MemorySegment bodies = arena.allocate(BODY, 6);

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            alive;   bool[6]
            kind;    int8[6]
            letter;  uint16[6]
            at.x;    float32[6]
            trail.y; int32[6, 3]
            grid;    int16[6, 2, 4]
            bits;    int64[6]
            mass;    float64[6]
            next;    uint64[6]
            """)
    void takesItsTypeAndAxesFromTheLayout(String path, String expected) {
        assertEquals(expected, Structs.field(bodies, BODY, path).describe());
        assertEquals(0, Structs.field(bodies.asSlice(0, 0), BODY, path).size());
    }

    @Test
    void writesWhereTheLayoutsOwnHandleDoesAndNowhereElse() {
        MemoryLayout array = sequenceLayout(2, sequenceLayout(3, BODY));
        VarHandle y = array.varHandle(
                sequenceElement(), sequenceElement(), groupElement("trail"), sequenceElement(), groupElement("y"));
        MemorySegment expected = arena.allocate(array).fill((byte) -1);
        for (int k = 0; k < 18; k++) {
            y.set(expected, 0L, (long) k / 9, (long) k / 3 % 3, (long) k % 3, k);
        }
        Tensor values = Tensor.wrap(IntStream.range(0, 18).toArray(), 2, 3, 3);

        values.copyTo(Structs.field(bodies.fill((byte) -1), array, "trail.y"));

        assertEquals(-1, expected.mismatch(bodies));
        assertTrue(values.contentEquals(Structs.field(expected, array, "trail.y")));
    }

    @Test
    void theMembersOfAUnionShareTheirBytes() {
        Structs.field(bodies, BODY, "mass").setDouble(1.5, 4);
        assertEquals(
                Double.doubleToLongBits(1.5),
                Structs.field(bodies, BODY, "bits").getLong(4));
        assertEquals(1.5, bodies.get(JAVA_DOUBLE, 4 * BODY.byteSize() + 56));
    }

    @Test
    void namesTheCauseOfARefusal() {
        assertRefused("no member is named \"z\"; the members there are [x, y]", bodies, BODY, "at.z");
        assertRefused("it is no number; the members there are [x, y]", bodies, BODY, "trail");
        assertRefused("a number has no member \"x\"", bodies, BODY, "kind.x");
        assertRefused("it is padding", bodies, BODY, "gap");
        assertRefused("not a whole number of structs of 72 bytes", bodies.asSlice(8), BODY, "kind");
        assertRefused("the layout has 504 bytes, and the segment has 432", bodies, sequenceLayout(7, BODY), "kind");
        MemoryLayout unpadded = structLayout(JAVA_DOUBLE.withName("a"), JAVA_INT.withName("b"));
        assertRefused("add the padding at its end", bodies, unpadded, "b");
    }

    @Test
    void viewsAFieldOfPackedStructs() {
        MemoryLayout packed = structLayout(
                JAVA_BYTE.withName("a"), JAVA_INT.withByteAlignment(1).withName("b"));
        MemorySegment structs = arena.allocate(packed, 3);
        Tensor.wrap(new int[] {7, -1, 9}).copyTo(Structs.field(structs, packed, "b"));
        assertEquals(9, structs.get(JAVA_INT.withByteAlignment(1), 11));
        assertEquals(0, Reductions.sum(Structs.field(structs, packed, "a")).getLong());
    }

    private static void assertRefused(String cause, MemorySegment segment, MemoryLayout layout, String path) {
        String message = assertThrows(IllegalArgumentException.class, () -> Structs.field(segment, layout, path))
                .getMessage();
        assertTrue(message.contains(cause), message);
    }
}
