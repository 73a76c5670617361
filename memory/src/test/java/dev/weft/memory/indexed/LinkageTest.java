package dev.weft.memory.indexed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinkageTest {
    @ParameterizedTest
    @ValueSource(classes = {VectorRow.class, VectorScan.class, VectorMaskKernel.class})
    void theVectorTemplatesLink(Class<?> template) {
        assertTrue(Linkage.links(template));
    }

    @Test
    void aMethodWithAnotherTypeIsNamed() {
        ClassDesc vector = ClassDesc.of("jdk.incubator.vector.IntVector");
        byte[] bytes = ClassFile.of()
                .build(
                        ClassDesc.of("Outdated"),
                        type -> type.constantPool().methodRefEntry(vector, "add", ConstantDescs.MTD_void));
        assertEquals(
                "no jdk/incubator/vector/IntVector.add",
                assertThrows(LinkageError.class, () -> Linkage.check(bytes)).getMessage());
    }
}
