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

    private FrameJob() {}

    /** The arguments are the way and the number of frames. */
    static void main(String[] arguments) {
        Way way = Way.enter(arguments[0]);
        int frames = Integer.parseInt(arguments[1]);
        byte[] frame = new byte[3 * PIXELS];
        new Random(0).nextBytes(frame);
        switch (way) {
            case LOOP -> byLoop(frame, frames);
            case STUBS -> inNativeMemory(frame, frames);
            case JAVA -> inArrays(frame, frames);
        }
    }

    private static void byLoop(byte[] frame, int frames) {
        long start = System.nanoTime();
        float[] planes = new float[3 * PIXELS];
        for (int k = 0; k < frames; k++) {
            convert(frame, planes);
        }
        report(System.nanoTime() - start, frame, planes);
    }

    private static void convert(byte[] frame, float[] planes) {
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            planes[pixel] = frame[3 * pixel + 2] & 0xFF;
            planes[PIXELS + pixel] = frame[3 * pixel + 1] & 0xFF;
            planes[2 * PIXELS + pixel] = frame[3 * pixel] & 0xFF;
        }
    }

    private static void inNativeMemory(byte[] bytes, int frames) {
        long start = System.nanoTime();
        try (Arena arena = Arena.ofConfined()) {
            Tensor frame = Tensor.allocate(arena, DType.UINT8, HEIGHT, WIDTH, 3);
            frame.segment().copyFrom(MemorySegment.ofArray(bytes));
            Tensor planes = Tensor.allocate(arena, DType.FLOAT32, 3, HEIGHT, WIDTH);
            convert(frame, planes, frames);
            report(System.nanoTime() - start, bytes, planes.segment().toArray(ValueLayout.JAVA_FLOAT));
        }
    }

    private static void inArrays(byte[] bytes, int frames) {
        long start = System.nanoTime();
        float[] planes = new float[3 * PIXELS];
        Tensor frame = Tensor.wrap(MemorySegment.ofArray(bytes), DType.UINT8, Shape.of(HEIGHT, WIDTH, 3));
        convert(frame, Tensor.wrap(planes, 3, HEIGHT, WIDTH), frames);
        report(System.nanoTime() - start, bytes, planes);
    }

    private static void convert(Tensor frame, Tensor planes, int frames) {
        for (int k = 0; k < frames; k++) {
            frame.flip(2).permute(2, 0, 1).castTo(planes);
        }
    }

    private static void report(long nanos, byte[] frame, float[] planes) {
        check(frame, planes);
        System.out.println(nanos / 1e9);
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
