package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The library's check of the CPU, on CPUs that QEMU emulates: the one that {@code weft.qemu} names, or Debian's. */
@ExtendWith(NeedsStubs.class)
class CpuCheckTest {
    private static final String NAMED = System.getProperty("weft.qemu");
    private static final String QEMU = NAMED == null ? "qemu-x86_64-static" : NAMED;

    private static String program;

    @BeforeAll
    static void build(@TempDir Path folder) throws Exception {
        try {
            Child.run(List.of(QEMU, "--version"));
        } catch (IOException e) {
            throw Missing.prerequisite(
                    CpuCheckTest.class,
                    "It needs QEMU 7.2 or later (Debian's qemu-user-static), or -Dweft.qemu=PROGRAM. " + e.getMessage(),
                    NAMED != null);
        }
        Path main = Files.writeString(
                folder.resolve("main.c"),
                "long weft_vector_bits(void); int main(void) { return weft_vector_bits() / 8; }");
        program = folder.resolve("check").toString();
        Child.run(List.of(
                        "sh", "-c", "${CC:-cc} -O2 -o \"$0\" \"$1\" src/main/c/supported.c", program, main.toString()))
                .outputOfSuccess();
    }

    /** Dhyana is Hygon's, and Zhaoxin's CPUs carry Centaur's name. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Haswell                     | 256
        EPYC                        | 256
        Dhyana                      | 256
        Haswell,vendor=CentaurHauls | 256
        IvyBridge                   | 0
        Nehalem                     | 0
        Haswell,-f16c               | 0
        Haswell,-xsave              | 0
        """)
    void featuresDecideAndNotTheVendor(String cpu, int bits) throws Exception {
        Child child = Child.run(List.of(QEMU, "-cpu", cpu, program));
        assertEquals(bits, child.status() * Byte.SIZE, child.output());
    }
}
