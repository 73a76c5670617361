package dev.weft.memory.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.util.List;
import org.junit.jupiter.api.Test;

class SplicerTest {
    /** C2's default {@code FreqInlineSize}. */
    private static final int LONGEST_INLINED = 325;

    static final class Sample {
        @NotInlined
        int marked(int value) {
            return value + 1;
        }

        int plain(int value) {
            return value + 1;
        }
    }

    @Test
    void onlyAMarkedMethodIsTooLongToInline() {
        List<String> tooLong = ClassFile.of().parse(Splicer.withHelpers(Sample.class)).methods().stream()
                .filter(method -> codeLength(method) > LONGEST_INLINED)
                .map(method -> method.methodName().stringValue())
                .toList();
        assertEquals(List.of("marked"), tooLong);
    }

    private static int codeLength(MethodModel method) {
        return method.findAttribute(Attributes.code()).orElseThrow().codeLength();
    }
}
