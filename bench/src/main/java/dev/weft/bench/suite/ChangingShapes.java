package dev.weft.bench.suite;

import com.google.gson.JsonObject;
import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Operands;
import dev.weft.memory.BatchCopy;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import javax.management.JMException;
import javax.management.ObjectName;

/** Batches whose lengths and offsets are new on every call, by a view for each sample and by one call, against hand loops. */
final class ChangingShapes {
    private static final int SAMPLES = 64;
    private static final int LONGEST = 512;
    private static final int FEATURES = 32;
    private static final int PICTURE = 256;
    private static final int CROP = 224;
    private static final int CHANNELS = 3;

    /** So many batches take turns. Their lengths make more shapes than there are plans to remember. */
    private static final int DRAWS = 1024;

    /** The sizes of one batch: sequences that lie end to end, and the corners of crops. */
    @SuppressWarnings("ArrayRecordComponent") // Nothing compares it.
    private record Draw(long[] offsets, long[] lengths, long[] tops, long[] lefts) {
        static Draw of(SplittableRandom random) {
            long[] lengths = random.longs(SAMPLES, 1, LONGEST + 1).toArray();
            long[] offsets = new long[SAMPLES];
            for (int k = 1; k < SAMPLES; k++) {
                offsets[k] = offsets[k - 1] + lengths[k - 1];
            }
            return new Draw(
                    offsets,
                    lengths,
                    random.longs(SAMPLES, 0, PICTURE - CROP + 1).toArray(),
                    random.longs(SAMPLES, 0, PICTURE - CROP + 1).toArray());
        }
    }

    private final List<Draw> draws = new ArrayList<>();
    private final List<Duel> duels = new ArrayList<>();
    private final Operands operands;

    private ChangingShapes(Operands operands) {
        this.operands = operands;
        SplittableRandom random = new SplittableRandom(0);
        while (draws.size() < DRAWS) {
            draws.add(Draw.of(random));
        }
    }

    static List<Duel> duels(Operands operands) {
        ChangingShapes shapes = new ChangingShapes(operands);
        shapes.addTokens();
        shapes.addFeatures();
        shapes.addCrops();
        return shapes.duels;
    }

    static void run(Session session) {
        try (Arena arena = Arena.ofConfined()) {
            List<Duel> duels = duels(new Operands(arena, session.conditions().heap()));
            Table table = new Table(
                    session.out(),
                    duels.stream().map(Duel::id).toList(),
                    List.of(SAMPLES + " new samples", "Weft", "by hand", "time taken", "bytes allocated"));
            for (Duel duel : duels) {
                duel.check();
                Turns.Rival weft = Turns.of(duel.weft());
                Turns.Rival byHand = Turns.of(duel.byHand());
                Turns.warmUp(weft);
                Turns.warmUp(byHand);
                double[] seconds = Turns.duel(weft, byHand);
                long garbage = garbage(duel.weft());
                JsonObject result = session.result(duel.id(), seconds[0]);
                result.addProperty("by_hand_seconds", seconds[1]);
                result.addProperty("allocated_bytes", garbage);
                table.row(
                        duel.id(),
                        Table.time(seconds[0]),
                        Table.time(seconds[1]),
                        Table.ratio(seconds[0] / seconds[1]),
                        Long.toString(garbage));
            }
        }
    }

    private static long garbage(Runnable call) {
        long before = allocated();
        for (int k = 0; k < DRAWS; k++) {
            call.run();
        }
        return (allocated() - before) / DRAWS;
    }

    private static long allocated() {
        try {
            ObjectName threads = new ObjectName(ManagementFactory.THREAD_MXBEAN_NAME);
            return (Long)
                    ManagementFactory.getPlatformMBeanServer().getAttribute(threads, "CurrentThreadAllocatedBytes");
        } catch (JMException e) {
            throw new IllegalStateException("this JVM does not count what a thread allocates", e);
        }
    }

    private void add(String id, Tensor output, Consumer<Draw> weft, Consumer<Draw> byHand) {
        duels.add(new Duel(id, output, inTurn(weft), inTurn(byHand)));
    }

    /** Work that takes the next draw on each call. */
    private Runnable inTurn(Consumer<Draw> work) {
        int[] calls = {0};
        return () -> work.accept(draws.get(calls[0]++ & (DRAWS - 1)));
    }

    private void addTokens() {
        Tensor tokens = operands.elements(DType.INT32, Shape.of(SAMPLES * LONGEST));
        Tensor batch = operands.zeros(DType.INT32, Shape.of(SAMPLES, LONGEST));
        addPadding("tokens", tokens, batch);
    }

    private void addFeatures() {
        Tensor rows = operands.elements(DType.FLOAT32, Shape.of(SAMPLES * LONGEST, FEATURES));
        Tensor batch = operands.zeros(DType.FLOAT32, Shape.of(SAMPLES, LONGEST, FEATURES));
        addPadding("features", rows, batch);

        // Sequences that are packed back leave the end of their target alone, so the check looks at a fixed start.
        Tensor padded = operands.elements(DType.FLOAT32, batch.shape());
        Tensor packed = operands.zeros(DType.FLOAT32, rows.shape());
        long written = Arrays.stream(draws.getFirst().lengths).sum() * FEATURES;
        Tensor checked =
                Tensor.wrap(packed.segment().asSlice(0, written * Float.BYTES), DType.FLOAT32, Shape.of(written));
        ByHand hand = new ByHand(padded, packed);
        add(
                "pack-features-at-once",
                checked,
                draw -> BatchCopy.along(0, draw.offsets, draw.lengths).fromBatch(padded, packed),
                draw -> {
                    for (int k = 0; k < SAMPLES; k++) {
                        hand.copy(
                                k * LONGEST * FEATURES,
                                (int) draw.offsets[k] * FEATURES,
                                (int) draw.lengths[k] * FEATURES);
                    }
                });
    }

    private void addPadding(String name, Tensor packed, Tensor batch) {
        int row = (int) (packed.size() / packed.extent(0));
        ByHand hand = new ByHand(packed, batch);
        Consumer<Draw> byHand = draw -> {
            for (int k = 0; k < SAMPLES; k++) {
                int start = k * LONGEST * row;
                int length = (int) draw.lengths[k] * row;
                hand.copy((int) draw.offsets[k] * row, start, length);
                hand.clear(start + length, start + LONGEST * row);
            }
        };
        Consumer<Draw> byViews = draw -> {
            for (int k = 0; k < SAMPLES; k++) {
                long length = draw.lengths[k];
                packed.narrow(0, draw.offsets[k], length)
                        .pad(0, 0, LONGEST - length, 0)
                        .copyTo(batch.select(0, k));
            }
        };
        add("pad-" + name + "-by-views", batch, byViews, byHand);
        add(
                "pad-" + name + "-at-once",
                batch,
                draw -> BatchCopy.along(0, draw.offsets, draw.lengths).toBatch(packed, batch, 0),
                byHand);
    }

    private void addCrops() {
        Tensor pictures = operands.elements(DType.UINT8, Shape.of(SAMPLES, PICTURE, PICTURE, CHANNELS));
        Tensor batch = operands.zeros(DType.UINT8, Shape.of(SAMPLES, CROP, CROP, CHANNELS));
        ByHand hand = new ByHand(pictures, batch);
        add(
                "crop-at-once",
                batch,
                draw -> BatchCopy.along(0, draw.tops, CROP)
                        .andAlong(1, draw.lefts, CROP)
                        .toBatch(pictures, batch),
                draw -> {
                    for (int k = 0; k < SAMPLES; k++) {
                        for (int y = 0; y < CROP; y++) {
                            int pixel = (k * PICTURE + (int) draw.tops[k] + y) * PICTURE + (int) draw.lefts[k];
                            hand.copy(pixel * CHANNELS, (k * CROP + y) * CROP * CHANNELS, CROP * CHANNELS);
                        }
                    }
                });
    }

    /** The JDK's copy and fill, for arrays where the tensors lie in those. Positions count elements. */
    private record ByHand(MemorySegment source, MemorySegment target, Object in, Object out, long width) {
        ByHand(Tensor source, Tensor target) {
            this(
                    source.segment(),
                    target.segment(),
                    memoryOf(source),
                    memoryOf(target),
                    source.dtype().byteSize());
        }

        private static Object memoryOf(Tensor tensor) {
            return tensor.segment().heapBase().orElse(tensor.segment());
        }

        void copy(int from, int to, int count) {
            if (out instanceof int[] ints) {
                System.arraycopy((int[]) in, from, ints, to, count);
            } else if (out instanceof float[] floats) {
                System.arraycopy((float[]) in, from, floats, to, count);
            } else if (out instanceof byte[] bytes) {
                System.arraycopy((byte[]) in, from, bytes, to, count);
            } else {
                MemorySegment.copy(source, from * width, target, to * width, count * width);
            }
        }

        void clear(int first, int end) {
            if (out instanceof int[] ints) {
                Arrays.fill(ints, first, end, 0);
            } else if (out instanceof float[] floats) {
                Arrays.fill(floats, first, end, 0);
            } else {
                target.asSlice(first * width, (end - first) * width).fill((byte) 0);
            }
        }
    }
}
