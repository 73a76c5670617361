package dev.weft.memory.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Conversions;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.foreign.MemorySegment;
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
        List<String> tooLong = spliced(Sample.class).methods().stream()
                .filter(method -> codeLength(method) > LONGEST_INLINED)
                .map(method -> method.methodName().stringValue())
                .toList();
        assertEquals(List.of("marked"), tooLong);
    }

    static final class Caller {
        long call(MemorySegment memory, DType from) {
            return Conversions.convert(Bits.load(memory, 0, 2), from, DType.BFLOAT16);
        }
    }

    @Test
    void aTemplateGetsItsOwnHelpersAndTheirsToo() {
        List<InvokeInstruction> calls = spliced(Caller.class).methods().stream()
                .flatMap(method -> method.code().orElseThrow().elementStream())
                .filter(InvokeInstruction.class::isInstance)
                .map(InvokeInstruction.class::cast)
                .toList();
        for (InvokeInstruction call : calls) {
            assertNotEquals(Bits.class.getPackageName(), call.owner().asSymbol().packageName(), call::toString);
        }
        List<String> names =
                calls.stream().map(call -> call.name().stringValue()).toList();
        assertTrue(
                names.containsAll(List.of("Bits$load", "Conversions$convert", "Floats$toBfloat16")), names::toString);
    }

    @Test
    void theBuildSplicesEachTemplateOnce() {
        ClassModel built = Splicer.parse("dev/weft/memory/kernel/copy/ScalarTemplate");
        assertTrue(
                built.methods().stream().anyMatch(method -> method.methodName().equalsString("Bits$load")));
        assertEquals(
                built.methods().stream().map(SplicerTest::codeLength).toList(),
                ClassFile.of().parse(Splicer.spliced(built)).methods().stream()
                        .map(SplicerTest::codeLength)
                        .toList());
    }

    private static ClassModel spliced(Class<?> type) {
        return ClassFile.of().parse(Splicer.spliced(Splicer.parse(type.getName().replace('.', '/'))));
    }

    private static int codeLength(MethodModel method) {
        return method.findAttribute(Attributes.code()).orElseThrow().codeLength();
    }
}
