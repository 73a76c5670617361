package dev.weft.bench.suite;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Random;

/**
 * A program that turns frames of BGR bytes into RGB planes of floats, and prints the seconds that it took. Before the
 * clock starts it has only the bytes of a frame in an array, and has run nothing of Weft's.
 */
final class FrameJob {
    private static final int HEIGHT = 720;
    private static final int WIDTH = 1280;
    private static final int PIXELS = HEIGHT * WIDTH;

    enum Way {
        LOOP,
        STUBS,
        JAVA
    }

    private record Outcome(long nanos, float[] planes) {}

    private FrameJob() {}

    /** The arguments are the way and the number of frames. */
    static void main(String[] arguments) {
        Way way = Way.valueOf(arguments[0]);
        int frames = Integer.parseInt(arguments[1]);
        if (way == Way.JAVA) {
            System.setProperty("weft.native", "false");
        }
        byte[] frame = new byte[3 * PIXELS];
        new Random(0).nextBytes(frame);
        Outcome outcome = switch (way) {
            case LOOP -> byLoop(frame, frames);
            case STUBS -> inNativeMemory(frame, frames);
            case JAVA -> inArrays(frame, frames);
        };
        check(frame, outcome.planes());
        System.out.println(outcome.nanos() / 1e9);
    }

    private static Outcome byLoop(byte[] frame, int frames) {
        long start = System.nanoTime();
        float[] planes = new float[3 * PIXELS];
        for (int k = 0; k < frames; k++) {
            convert(frame, planes);
        }
        return new Outcome(System.nanoTime() - start, planes);
    }

    private static void convert(byte[] frame, float[] planes) {
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            planes[pixel] = frame[3 * pixel + 2] & 0xFF;
            planes[PIXELS + pixel] = frame[3 * pixel + 1] & 0xFF;
            planes[2 * PIXELS + pixel] = frame[3 * pixel] & 0xFF;
        }
    }

    private static Outcome inNativeMemory(byte[] bytes, int frames) {
        long start = System.nanoTime();
        try (Arena arena = Arena.ofConfined()) {
            Tensor frame = Tensor.allocate(arena, DType.UINT8, HEIGHT, WIDTH, 3);
            frame.segment().copyFrom(MemorySegment.ofArray(bytes));
            Tensor planes = Tensor.allocate(arena, DType.FLOAT32, 3, HEIGHT, WIDTH);
            convert(frame, planes, frames);
            return new Outcome(System.nanoTime() - start, planes.segment().toArray(ValueLayout.JAVA_FLOAT));
        }
    }

    private static Outcome inArrays(byte[] bytes, int frames) {
        long start = System.nanoTime();
        float[] planes = new float[3 * PIXELS];
        Tensor frame = Tensor.wrap(MemorySegment.ofArray(bytes), DType.UINT8, Shape.of(HEIGHT, WIDTH, 3));
        convert(frame, Tensor.wrap(planes, 3, HEIGHT, WIDTH), frames);
        return new Outcome(System.nanoTime() - start, planes);
    }

    private static void convert(Tensor frame, Tensor planes, int frames) {
        for (int k = 0; k < frames; k++) {
            frame.flip(2).permute(2, 0, 1).castTo(planes);
        }
    }

    static void check(byte[] frame, float[] planes) {
        int pixels = frame.length / 3;
        for (int k = 0; k < frame.length; k++) {
            if (planes[(2 - k % 3) * pixels + k / 3] != Byte.toUnsignedInt(frame[k])) {
                throw new IllegalStateException("wrong result: byte " + k + " of the frame is not in its plane");
            }
        }
    }
}
