package dev.weft.stubs;

import dev.weft.memory.CopyPlan;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import java.nio.ByteOrder;
import java.util.List;

/** Copies and casts whose views reach the first and the last element of their memory. It keeps the plans' texts. */
record GuardedCopies(GuardedSamples samples, StringBuilder plans) {
    private static final List<Layout> SCRAMBLED = List.of(
            Layout.morton(Shape.of(32, 32)),
            Layout.morton(Shape.of(16, 16, 3), 0, 1),
            Layout.swizzled(Shape.of(16, 64), 3, 0, 3),
            Layout.swizzled(Shape.of(16, 64), 3, 3, 3));

    void run() {
        for (DType dtype : GuardedSamples.WIDTHS) {
            runs(dtype);
            shuffles(dtype);
            transposes(dtype);
            blocks(dtype);
        }
        casts();
    }

    private void runs(DType dtype) {
        for (long bytes : new long[] {8, 24, 72, 136, 296}) {
            long length = bytes / dtype.byteSize() + 1;
            copy(samples.noise(dtype, 17, length).flip(0));
            copy(samples.noise(dtype, 3, 1).broadcast(3, length));
        }
        copy(samples.noise(dtype, 1001));
        copy(samples.noise(dtype, 3, 37).pad(new long[][] {{1, 1}, {2, 33}}, 7));
        copy(samples.noise(dtype, 3, 37).pad(new long[][] {{1, 1}, {5, 3}}, PadMode.REFLECT));
        copy(samples.noise(dtype, 5, 7).roll(1, 2).transpose().reshape(7, 5).roll(0, 3));
        copy(samples.noise(dtype, 9, 11)
                .pad(new long[][] {{1, 1}, {1, 1}}, 7)
                .windows(0, 3)
                .windows(1, 3));
        copy(samples.noise(dtype, 67).withOrder(ByteOrder.BIG_ENDIAN));
        copy(samples.noise(dtype, 67, 24 / dtype.byteSize()).flip(0));
    }

    private void shuffles(DType dtype) {
        long length = 2100 / dtype.byteSize() | 1;
        copy(samples.noise(dtype, length).flip());
        for (int channels = 2; channels <= 4; channels++) {
            Tensor spaced = samples.noise(dtype, length * channels + 1);
            copy(spaced.slice("::" + channels));
            copy(spaced.slice("::-" + channels));
            copy(samples.noise(dtype, length + 1), spaced.slice("::" + channels));
            copy(samples.noise(dtype, channels, length).transpose());
            Tensor pixels = samples.noise(dtype, length, channels);
            copy(pixels.transpose());
            copy(pixels.flip(0));
            copy(pixels.flip(1));
            copy(pixels.take(1, channels - 1, 0, 0));
            copy(pixels, samples.noise(dtype, length, channels + 1).slice(":, 1:"));
        }
    }

    private void transposes(DType dtype) {
        copy(samples.noise(dtype, 32, 33).transpose());
        copy(samples.noise(dtype, 29, 31, 3).flip(0).permute(1, 0, 2));
        copy(samples.noise(dtype, 3, 5, 3, 7, 5, 3).permute(4, 2, 0, 5, 3, 1));
        copy(samples.noise(dtype, 47, 35).flip().transpose());
        for (long channels : new long[] {7, 8, 16, 19}) {
            copy(samples.noise(dtype, channels, 37).transpose());
            copy(samples.noise(dtype, 37, channels).transpose());
        }
        copy(samples.noise(dtype, 3, 33, 35).permute(0, 2, 1));
        if (StubsLoader.stubs(Settings.current()) != null) {
            copy(samples.noise(dtype, 261, 4096 / dtype.byteSize()).transpose());
            copy(samples.noise(dtype, 128, 131).transpose());
        }
    }

    private void blocks(DType dtype) {
        for (Layout layout : SCRAMBLED) {
            Tensor scrambled =
                    samples.noise(dtype, layout.sourceShape().toArray()).view(layout);
            copy(scrambled);
            copy(samples.noise(dtype, layout.shape().toArray()), scrambled);
            if (dtype.byteSize() < Float.BYTES) {
                copy(scrambled, samples.noise(DType.FLOAT32, layout.shape().toArray()));
            }
        }
    }

    private void casts() {
        for (DType dtype : DType.values()) {
            if (!dtype.isComplex()) {
                copy(samples.noise(dtype, 523), samples.noise(DType.FLOAT32, 523));
                copy(samples.noise(DType.FLOAT32, 523), samples.noise(dtype, 523));
            }
        }
        for (DType dtype : List.of(DType.UINT8, DType.INT16)) {
            copy(samples.noise(dtype, 131, 3).transpose(), samples.noise(DType.FLOAT32, 3, 131));
            copy(samples.noise(dtype, 131, 7).transpose(), samples.noise(DType.FLOAT32, 7, 131));
        }
        for (DType dtype : List.of(DType.FLOAT16, DType.BFLOAT16)) {
            copy(samples.noise(DType.UINT8, 331, 3).transpose(), samples.noise(dtype, 3, 331));
            copy(samples.noise(DType.UINT8, 331, 7).transpose(), samples.noise(dtype, 7, 331));
        }
        for (DType dtype : List.of(DType.UINT8, DType.INT8, DType.INT16)) {
            copy(samples.noise(DType.FLOAT16, 3, 331).transpose(), samples.noise(dtype, 331, 3));
        }
        copy(samples.noise(DType.FLOAT32, 33, 35).transpose(), samples.noise(DType.FLOAT16, 35, 33));
    }

    private void copy(Tensor source) {
        copy(source, samples.noise(source.dtype(), source.shape().toArray()));
    }

    private void copy(Tensor source, Tensor target) {
        plans.append(CopyPlan.of(source, target));
        samples.check(target, source::castTo);
    }
}
