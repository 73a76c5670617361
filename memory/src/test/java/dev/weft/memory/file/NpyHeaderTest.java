package dev.weft.memory.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weft.memory.DType;
import dev.weft.views.Shape;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class NpyHeaderTest {
    private static final NpyHeader HEADER = new NpyHeader(DType.INT16, ByteOrder.BIG_ENDIAN, Shape.of(2, 3), true);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }    \n",
                "{\"shape\":(2,3,),\"descr\":\">i2\",\"fortran_order\":True}",
                "{u'descr': u'>i2', u'fortran_order': True, u'shape': (2L, 3L)}",
                " {\r\n\t'descr' : '>i2' ,\r\n 'fortran_order' : True , 'shape' : ( 2 , 3 ) }\r\n"
            })
    void readsWhatOtherWritersWrite(String text) throws IOException {
        assertEquals(HEADER, read(version2(text)));
    }

    @ParameterizedTest
    @CsvSource({
        "BOOL, |b1 ? bool bool_",
        "INT8, |i1 b int8 byte",
        "INT16, <i2 h int16 short",
        "INT32, <i4 =i int32 intc",
        "INT64, <i8 <q int64 longlong",
        "UINT8, <u1 B uint8 ubyte",
        "UINT16, u2 H uint16 ushort",
        "UINT32, =u4 I uint32 uintc",
        "UINT64, >u8 Q uint64 ulonglong",
        "FLOAT16, <f2 e float16 half",
        "FLOAT32, |f4 >f float32 single",
        "FLOAT64, <f8 <d float64 double float",
        "COMPLEX64, <c8 F complex64 csingle",
        "COMPLEX128, <c16 D complex128 cdouble complex"
    })
    void readsNumPysSpellingsOfAType(DType dtype, String spellings) throws IOException {
        for (String descr : spellings.split(" ", -1)) {
            assertEquals(dtype, read(version2(text("'" + descr + "'", "()"))).dtype(), descr);
        }
    }

    static Stream<Arguments> badHeaders() {
        return Stream.of(
                arguments("", "expected '{' at its end"),
                arguments("{'descr': '<f4', 'shape': ()}", "lacks the key 'fortran_order'"),
                arguments("{'name\n': 1}", "unknown key 'name?'"),
                arguments("{'fortran_order': 0}", "expected True or False at \"0}\""),
                arguments(text("'<f4'", "()") + "x", "expected nothing more"),
                arguments(text("'<f4'", "(2 3)"), "expected ',' or ')'"),
                arguments(text("'<f4'", "(-1,)"), "negative extent -1"),
                arguments(text("'<f4'", "(" + "9".repeat(500_000) + ",)"), "past the limit of 2^63 - 1"),
                arguments(text("'<f4'", "(4294967296, 4294967296)"), "past the limit of 2^63 - 1"),
                arguments(text("'<f4'", "(4611686018427387904,)"), "past the limit of 2^63 - 1 bytes"),
                arguments(text("'<f4'", "(" + "1,".repeat(65) + ")"), "rank 65 is past the limit of 64"),
                arguments(text("'<f4'", "(".repeat(500_000)), "expected an extent"),
                arguments(text("[".repeat(500_000), "()"), "expected a closing bracket"),
                arguments(text("[".repeat(200_000) + "]".repeat(200_000), "()"), "unsupported element type [[["),
                arguments(text("'<f4'", "(010,)"), "expected an extent at \"010"),
                arguments(text("'<l'", "()"), "'<l' (its size depends on the system"),
                arguments(text("'int'", "()"), "'int' (its size depends on the system"),
                arguments(text("'<f16'", "()"), "unsupported element type '<f16'"),
                arguments(text("'<M8[ns]'", "()"), "'<M8[ns]' (dates"),
                arguments(text("''", "()"), "unsupported element type ''"),
                arguments(text("'<f4'", "()") + " ".repeat(1 << 20), "past the limit of 1 MiB"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badHeaders")
    void namesTheCauseInAShortLine(String text, String cause) {
        String message = refusal(version2(text));
        assertTrue(message.contains(cause) && message.length() < 200, message);
    }

    @Test
    void refusesEveryTruncation() {
        byte[] whole = HEADER.encode();
        for (int length = 6; length < whole.length; length++) {
            assertEquals("the file is truncated: it ends inside its header", refusal(Arrays.copyOf(whole, length)));
        }
    }

    @Test
    void refusesALaterVersion() {
        byte[] bytes = HEADER.encode();
        bytes[6] = 4;
        assertTrue(refusal(bytes).startsWith("unsupported npy version 4.0"));
    }

    private static String text(String descr, String shape) {
        return "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}";
    }

    private static byte[] version2(String text) {
        return ByteBuffer.allocate(12 + text.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(new byte[] {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 2, 0})
                .putInt(text.length())
                .put(text.getBytes(UTF_8))
                .array();
    }

    private static NpyHeader read(byte[] bytes) throws IOException {
        return NpyHeader.read(new ByteArrayInputStream(bytes));
    }

    private static String refusal(byte[] bytes) {
        return assertThrows(IOException.class, () -> read(bytes)).getMessage();
    }
}
