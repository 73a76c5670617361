package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Indexing;
import dev.weft.memory.Reduction;
import dev.weft.memory.Tensor;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The most native memory that one thread ever holds for itself, as the JVM's own tracking counts it. */
@ExtendWith(NeedsStubs.class)
class ScratchBoundTest {
    /** Arenas allocate in the category "Other". Without a peak of its own, the present size is the peak. */
    private static final Pattern PEAK =
            Pattern.compile("Other \\(reserved.*\\s+\\(malloc=(\\d+).*?\\) \\((?:peak=(\\d+)|at peak)");

    /** Four buffers of 1 MiB, and the tables of some plans. */
    @Test
    void staysUnderFiveMebibytes() throws Exception {
        String flags = "--enable-native-access=ALL-UNNAMED --add-modules=jdk.incubator.vector"
                + " -XX:NativeMemoryTracking=summary -XX:+UnlockDiagnosticVMOptions -XX:+PrintNMTStatistics";
        String output = Child.run(Child.java(flags, AwkwardWork.class)).outputOfSuccess();
        MatchResult found = PEAK.matcher(output).results().findFirst().orElseThrow(() -> new AssertionError(output));
        long peak = Long.parseLong(found.group(found.group(2) == null ? 1 : 2));
        assertTrue(peak >= 1 << 20 && peak < 5 << 20, peak + " bytes");
    }

    /** Operands of 4 MiB, which are mapped and so not counted, in the layouts that need the most staging. */
    static final class AwkwardWork {
        private static final long SIDE = 1024;

        private AwkwardWork() {}

        public static void main(String[] args) {
            Setups.inC(true).run(AwkwardWork::work);
        }

        private static void work() {
            Tensor source = matrix(DType.FLOAT32);
            Tensor target = matrix(DType.FLOAT32);
            Tensor mask = matrix(DType.BOOL).transpose();
            mask.slice("::2").fill(1);
            Tensor indices = matrix(DType.INT64).transpose();
            source.transpose().castTo(matrix(DType.FLOAT16));
            matrix(DType.INT16).transpose().castTo(target.flip());
            Indexing.add(
                    target.slice(":2").reshape(-1),
                    0,
                    indices.reshape(-1),
                    source.transpose().reshape(-1));
            for (boolean evaluated : List.of(false, true)) {
                Tensor from = awkward(source, evaluated);
                Tensor to = awkward(target, evaluated);
                from.castTo(matrix(DType.INT32));
                Indexing.take(from, 0, indices.slice("0"), to);
                Indexing.add(to, 0, indices.slice("0"), from);
                Indexing.putAlongAxis(to, 1, awkward(indices, evaluated), from);
                Indexing.accumulate(to, from);
                Indexing.maskedSelect(from, awkward(mask, evaluated), to.reshape(-1));
                Indexing.maskedAssign(to, awkward(mask, evaluated), from.reshape(-1));
                Formula formula =
                        Formula.where(awkward(mask, evaluated), from, source).exp();
                formula.castTo(to);
                Reduction.of(formula, 0).variance(target.slice("0"));
                Reduction.of(formula, 1).argmax(target.slice("0"));
                Indexing.take(formula, 0, indices.slice("0"), to);
                Indexing.maskedSelect(formula, formula.greater(0), to.reshape(-1));
            }
        }

        private static Tensor awkward(Tensor matrix, boolean evaluated) {
            return evaluated
                    ? matrix.roll(1, 3)
                            .reshape(-1)
                            .roll(0, 5)
                            .reshape(SIDE, SIDE)
                            .transpose()
                    : matrix.transpose();
        }

        private static Tensor matrix(DType dtype) {
            return Guarded.AT_END.allocate(Arena.global(), dtype, SIDE, SIDE);
        }
    }
}
