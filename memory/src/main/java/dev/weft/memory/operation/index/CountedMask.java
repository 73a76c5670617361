package dev.weft.memory.operation.index;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.kernel.index.Packer;
import dev.weft.memory.kernel.index.Scan;
import dev.weft.memory.kernel.index.Unpacker;
import dev.weft.memory.kernel.stubs.Stubs;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.StagingBuffer;
import dev.weft.memory.tile.Extents;
import dev.weft.memory.tile.Tile;
import dev.weft.memory.tile.Tiles;
import dev.weft.views.Shape;
import dev.weft.views.index.Evaluator;
import dev.weft.views.index.Runs;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A mask that has been cut into parts and counted, so that each part knows its range of the <em>packed</em> side, which
 * holds one element for each set position. The <em>spread</em> side has the mask's shape.
 */
final class CountedMask {
    // The rooms of scratch memory.
    private static final int FLAGS = 0;
    private static final int SPREAD = 1;
    private static final int PACKED = 2;

    /** One thread's work on its tiles. */
    private interface TileWork {
        /**
         * Handles a tile, and returns the number of its positions that are set.
         *
         * @param next with {@code end}, what is left of this part's range of the packed side
         */
        int run(Tile tile, MemorySegment flags, long next, long end);
    }

    private final Expression mask;
    private final int width;
    private final Workers workers;
    private final Settings settings;
    private final @Nullable Stubs stubs;
    private final Tiles tiles;
    private final int parts;
    /** Where each part starts on the packed side, and then where the last ends. */
    private final long[] starts;

    CountedMask(Expression mask, int width, Workers workers, Settings settings) {
        this.mask = mask;
        this.width = width;
        this.workers = workers;
        this.settings = settings;
        this.stubs = StubsLoader.stubs(settings, Knob.NATIVE_INDEX_KIB, mask.size());
        this.tiles = Tiles.inOrder(mask.shape(), Scratch.ROOM / width);
        this.parts = workers.parts(tiles.count());
        this.starts = new long[parts + 1];
        long[] counts = new long[parts];
        workers.run(parts, part -> counts[part] = runPart(part, _ -> (_, flags, _, _) -> countSet(flags)));
        for (int part = 0; part < parts; part++) {
            starts[part + 1] = starts[part] + counts[part];
        }
    }

    long count() {
        return starts[parts];
    }

    /** Copies the source's elements at the set positions to the target. */
    void pack(Expression source, Operand target) {
        boolean inPlace = StagingBuffer.isNeedless(target, target.format());
        Packer inC = stubs == null ? null : stubs.packer(width);
        run(scratch -> {
            StagingBuffer spreadBuffer = new StagingBuffer(scratch.room(SPREAD), target.format(), settings);
            StagingBuffer packedBuffer = new StagingBuffer(scratch.room(PACKED), target.format(), settings);
            return (tile, flags, next, end) -> {
                MemorySegment spread = spreadBuffer.read(tile.of(source)).reach();
                Operand rest = target.narrow(0, next, Math.min(end - next, flags.byteSize()));
                MemorySegment packed = (inPlace ? rest : packedBuffer.blank(rest.shape())).reach();
                Packer packer = inC != null ? inC : Packer.choose(settings, width, spread, flags, packed);
                int count = packer.pack(spread, flags, packed, 0, 0);
                if (!inPlace) {
                    packedBuffer.store(rest.corner(count));
                }
                return count;
            };
        });
    }

    /** Hands out the row-major indices of the set positions, a list at a time, each with its start on the packed side. */
    void forEachList(ObjLongConsumer<Operand> action) {
        long[] positions = Extents.rowMajor(mask.shape().toArray(), 1);
        run(scratch -> (tile, flags, next, _) -> {
            MemorySegment list = scratch.room(PACKED);
            long first = tile.offset(positions);
            int count = 0;
            for (int k = 0; k < (int) flags.byteSize(); k++) {
                list.setAtIndex(JAVA_LONG, count, first + k);
                count += flags.get(JAVA_BYTE, k) == 0 ? 0 : 1;
            }
            action.accept(Operand.dense(list, Format.nativeOrder(DType.INT64), Shape.of(count)), next);
            return count;
        });
    }

    /** Copies the values to the target's set positions. It is never staged, since no other position may be written. */
    void unpack(Expression values, Operand target) {
        Operand stored = values.stored();
        boolean inPlace = stored != null && StagingBuffer.isNeedless(stored, target.format());
        long[] positions = Extents.rowMajor(mask.shape().toArray(), 1);
        run(scratch -> {
            StagingBuffer buffer = new StagingBuffer(scratch.room(PACKED), target.format(), settings);
            Evaluator places = new Evaluator(target.map());
            return (tile, flags, next, end) -> {
                long most = inPlace ? Math.min(end - next, flags.byteSize()) : countSet(flags);
                if (most == 0) {
                    return 0;
                }
                MemorySegment packed = buffer.read(values.narrow(0, next, most)).reach();
                return unpack(packed, flags, target, places.evaluate(tile.offset(positions), (int) flags.byteSize()));
            };
        });
    }

    private int unpack(MemorySegment packed, MemorySegment flags, Operand target, Runs runs) {
        Unpacker unpacker = Unpacker.of(width, packed, flags, target.segment());
        int next = 0;
        for (int run = 0, first = 0; run < runs.size(); first += runs.count(run++)) {
            int count = runs.count(run);
            if (runs.fill(run) == null) {
                long at = target.base() + runs.start(run) * target.unit();
                next = unpacker.unpack(
                        packed, next, flags, first, count, target.segment(), at, runs.stride(run) * target.unit());
            } else {
                next += countSet(flags.asSlice(first, count));
            }
        }
        return next;
    }

    private void run(Function<Scratch, TileWork> steps) {
        workers.run(parts, part -> {
            if (starts[part] < starts[part + 1]) {
                runPart(part, steps);
            }
        });
    }

    private long runPart(int part, Function<Scratch, TileWork> steps) {
        try (Scratch scratch = Scratch.borrow()) {
            StagingBuffer buffer = new StagingBuffer(scratch.room(FLAGS), Format.nativeOrder(mask.dtype()), settings);
            TileWork step = steps.apply(scratch);
            long count = 0;
            long end = Workers.first(tiles.count(), part + 1, parts);
            for (long number = Workers.first(tiles.count(), part, parts); number < end; number++) {
                Tile tile = tiles.get(number);
                count += step.run(tile, buffer.read(tile.of(mask)).reach(), starts[part] + count, starts[part + 1]);
            }
            return count;
        }
    }

    private int countSet(MemorySegment flags) {
        Scan scan = stubs != null ? stubs.scanner(1) : Scan.choose(settings, flags, 1);
        return scan.countSet(flags, 0, (int) flags.byteSize());
    }
}
