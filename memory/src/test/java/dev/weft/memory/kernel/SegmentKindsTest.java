package dev.weft.memory.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.CopyPlan;
import dev.weft.memory.DType;
import dev.weft.memory.PlainCopy;
import dev.weft.memory.Tensor;
import dev.weft.memory.TestSettings;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.kernel.copy.Sides;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the kernels need of segments and the JDK does not promise, so that a JDK which differs is noticed. */
class SegmentKindsTest {
    static List<MemorySegment> arrays() {
        return List.of(
                MemorySegment.ofArray(new byte[1024]),
                MemorySegment.ofArray(new char[512]),
                MemorySegment.ofArray(new short[512]),
                MemorySegment.ofArray(new int[256]),
                MemorySegment.ofArray(new float[256]),
                MemorySegment.ofArray(new long[128]),
                MemorySegment.ofArray(new double[128]));
    }

    @Test
    void theClassOfASegmentTellsItsArray() {
        assertEquals(
                List.of(byte.class, short.class, short.class, int.class, float.class, long.class, double.class),
                arrays().stream()
                        .map(array ->
                                SegmentKinds.lanes(array.asSlice(1).asReadOnly().getClass()))
                        .toList());
        arrays().forEach(array -> assertTrue(SegmentKinds.isArray(array.getClass())));
        MemorySegment view = MemorySegment.ofBuffer(ByteBuffer.allocate(8).asFloatBuffer());
        assertEquals(byte.class, SegmentKinds.lanes(view.getClass()));
    }

    @ParameterizedTest
    @MethodSource("arrays")
    void aRehearsalGetsMemoryOfTheSameKind(MemorySegment array) {
        MemorySegment like = SegmentKinds.allocate(array.getClass(), 13, Arena.ofAuto());
        assertEquals(array.getClass(), like.getClass());
        assertEquals(13, like.byteSize());
    }

    @Test
    void nativeMemoryHasOneClassAndAMappingAnother(@TempDir Path folder) throws IOException {
        Sides plain = Sides.of(MemorySegment.NULL, MemorySegment.NULL);
        try (Arena arena = Arena.ofConfined();
                Scratch scratch = Scratch.borrow();
                FileChannel file = FileChannel.open(Files.write(folder.resolve("bytes"), new byte[8]))) {
            assertTrue(plain.matches(scratch.segment(), arena.allocate(8).asReadOnly()));
            assertFalse(plain.readsFile() || SegmentKinds.isArray(plain.source()));
            Sides mapped = Sides.of(file.map(FileChannel.MapMode.READ_ONLY, 0, 8, arena), scratch.segment());
            assertTrue(mapped.readsFile() && !mapped.writesFile());
            assertFalse(SegmentKinds.isArray(mapped.source()));
        }
    }

    @Test
    void aPlanForAnArraysEntriesRunsOnSegmentsThatHideOrSplitThem() {
        int[] entries = new SplittableRandom(1).ints(401).toArray();
        MemorySegment whole = MemorySegment.ofArray(entries);
        Tensor target = Tensor.wrap(new int[400], 20, 20);
        TestSettings.at(256).run(() -> {
            CopyPlan plan =
                    CopyPlan.of(Tensor.wrap(whole, DType.INT32, target.shape()).transpose(), target);
            for (MemorySegment segment : List.of(whole.asSlice(4), whole.asSlice(3), whole.asReadOnly())) {
                Tensor source =
                        Tensor.wrap(segment, DType.INT32, target.shape()).transpose();
                plan.run(source, target);
                for (int k = 0; k < 400; k++) {
                    assertEquals(source.getInt(k / 20, k % 20), target.getInt(k / 20, k % 20));
                }
            }
        });
    }

    /** The bytes pass through lanes of the array's type, where they are signalling NaNs if that is a float. */
    @ParameterizedTest
    @MethodSource("arrays")
    void vectorsKeepEveryBitOfAnyArrayAtAnyOffset(MemorySegment array) {
        for (int offset : new int[] {0, 3}) {
            Tensor bits = Tensor.wrap(array.asSlice(offset), DType.INT64, Shape.of(2, 60));
            Tensor source = bits.slice("0");
            for (long k = 0; k < 60; k++) {
                source.setBits(0x7FF0_0000_7F80_0001L + k, k);
            }
            TestSettings.at(256)
                    .run(() -> assertTrue(
                            PlainCopy.check(source.flip(), bits.slice("1")).contains("vector reversal")));
        }
    }
}
