package dev.weft.memory;

import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Any copy, on any settings, agrees with the plain evaluation, and changes no byte outside its target. */
class CopyPropertyTest {
    @Property(tries = 1500, seed = "1", shrinking = ShrinkingMode.OFF)
    void smallCopiesAgree(@ForAll long seed) {
        check(seed, 4_000, false);
    }

    @Property(tries = 100, seed = "2", shrinking = ShrinkingMode.OFF)
    void copiesOfManyTilesAgree(@ForAll long seed) {
        check(seed, 150_000, false);
    }

    @Property(tries = 400, seed = "4", shrinking = ShrinkingMode.OFF)
    void copiesOfMappedFilesAgree(@ForAll long seed) {
        check(seed, seed % 8 == 0 ? 150_000 : 8_000, true);
    }

    /** A short run moves as one wider element, of which the gaps on either side need be no multiple. */
    @Property(tries = 600, seed = "3", shrinking = ShrinkingMode.OFF)
    void fusedRunsKeepOddGaps(@ForAll long seed) {
        try (Arena arena = Arena.ofConfined()) {
            Samples samples = new Samples(seed, arena);
            SplittableRandom random = samples.random();
            Shape shape = Shape.of(random.nextInt(30, 90), random.nextInt(2, 5), 2 << random.nextInt(2));
            DType dtype = samples.any(List.of(DType.UINT8, DType.INT16, DType.FLOAT32));
            Layout reads = random.nextBoolean() ? samples.spaced(shape) : Layout.morton(shape);
            Tensor source = samples.tensor(dtype, reads, false);
            Tensor target = samples.tensor(dtype, samples.spaced(shape), false);
            TestSettings.at(samples.any(TestSettings.WIDTHS)).run(() -> PlainCopy.check(source, target));
        }
    }

    private static void check(long seed, long most, boolean mapped) {
        try (Arena arena = Arena.ofShared()) {
            Samples samples = new Samples(seed, arena);
            SplittableRandom random = samples.random();
            DType from = samples.any(List.of(DType.values()));
            DType other = samples.any(List.of(DType.values()));
            DType to = random.nextInt(4) > 0 || (from.isComplex() && !other.isComplex()) ? from : other;
            Layout reads = samples.source(most);
            Tensor source = inAnyOrder(samples.tensor(from, reads, random.nextInt(4) == 0), random);
            Tensor target =
                    inAnyOrder(samples.tensor(to, samples.target(reads.shape()), random.nextInt(4) == 0), random);
            Settings settings = TestSettings.random(random);
            int files = mapped ? random.nextInt(1, 4) : 0;
            settings.run(() -> PlainCopy.check(
                    (files & 1) != 0 ? Samples.mapped(source) : source,
                    (files & 2) != 0 ? Samples.mapped(target) : target,
                    Threads.upTo(random.nextInt(1, 4))));
        }
    }

    private static Tensor inAnyOrder(Tensor tensor, SplittableRandom random) {
        return random.nextInt(10) == 0 ? tensor.withOrder(ByteOrder.BIG_ENDIAN) : tensor;
    }
}
