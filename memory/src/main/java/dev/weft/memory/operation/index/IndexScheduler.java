package dev.weft.memory.operation.index;

import dev.weft.memory.Threads;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.kernel.index.Action;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.StagingBuffer;
import dev.weft.memory.tile.Tiles;
import java.lang.foreign.MemorySegment;

/** Cuts an operation into pieces for threads, and those into tiles whose awkward operands fit in scratch memory. */
final class IndexScheduler {
    /** Few enough positions for their bytes to be counted in an {@code int}. */
    private static final int ROUND = 1 << 26;

    /** How many elements are copied in the time that it takes to find one through a view without strides. */
    private static final int LOOKUP_COST = 16;

    /** A table in a file is staged if a take reads one in so many of its elements. */
    private static final int FILE_SHARE = 2;

    // The rooms of scratch memory.
    private static final int OFFSETS = 0;
    private static final int STREAM = 1;
    private static final int INDICES = 2;
    private static final int TABLE = 3;

    private final Threads threads;
    private final Settings settings;
    /** The bytes that the whole operation reads and writes. */
    private final long footprint;

    private IndexScheduler(Threads threads, Settings settings, long footprint) {
        this.threads = threads;
        this.settings = settings;
        this.footprint = footprint;
    }

    /** For operands that do not overlap. */
    static void run(IndexedWork work, Threads threads, Settings settings) {
        IndexScheduler scheduler = new IndexScheduler(threads, settings, work.footprint());
        Tiles rounds = Tiles.inOrder(work.shape(), ROUND);
        for (long round = 0; round < rounds.count(); round++) {
            scheduler.share(rounds.count() == 1 ? work : work.part(rounds.get(round)));
        }
    }

    private void share(IndexedWork work) {
        long size = work.shape().size();
        long byteSize = work.movedBytes() + work.indices().byteSize();
        Workers workers = Workers.of(threads, settings, byteSize, work.table(), work.indices(), work.stream())
                .writing(work.target());
        int count = workers.count();
        if (count > 1 && work.orderedSize() < size) {
            Tiles pieces =
                    Tiles.inOrder(work.shape(), Math.max(work.orderedSize(), Math.ceilDiv(size, workers.parts(size))));
            workers.run((int) pieces.count(), piece -> runPiece(work.part(pieces.get(piece))));
        } else if (count > 1 && isReady(work) && loops(work, true).canShareRows()) {
            workers.run(count, share -> runInPlace(work, share, count));
        } else {
            workers.run(1, _ -> runPiece(work));
        }
    }

    private static boolean isReady(IndexedWork work) {
        return work.hasUsableStream() && work.hasUsableIndices() && work.table().hasStrides();
    }

    private RowLoops loops(IndexedWork work, boolean inPlace) {
        return new RowLoops(work, settings, footprint, inPlace);
    }

    private void runInPlace(IndexedWork work, int share, int shares) {
        try (Scratch scratch = Scratch.borrow()) {
            loops(work, true).run(scratch.segment(), share, shares);
        }
    }

    private void runPiece(IndexedWork work) {
        boolean stagesFile = readsMostOfFile(work);
        if (isReady(work) && !stagesFile) {
            runInPlace(work, 0, 1);
            return;
        }
        int width = Math.max(
                work.table().width(),
                work.hasUsableIndices()
                        ? 1
                        : IndexedWork.formatOf(work.indices()).width());
        Tiles tiles = Tiles.inOrder(work.shape(), Scratch.ROOM / width / (stagesFile ? FILE_SHARE : 1));
        Format format = work.table().format();
        try (Scratch scratch = Scratch.borrow()) {
            StagingBuffer table = new StagingBuffer(scratch.room(TABLE), format, settings);
            StagingBuffer stream = new StagingBuffer(scratch.room(STREAM), format, settings);
            StagingBuffer indices =
                    new StagingBuffer(scratch.room(INDICES), IndexedWork.formatOf(work.indices()), settings);
            IndexedWork whole = withStagedTable(work, table);
            for (long tile = 0; tile < tiles.count(); tile++) {
                runTile(withStagedTable(whole.part(tiles.get(tile)), table), indices, stream, scratch.room(OFFSETS));
            }
        }
    }

    /** Whether a take picks single elements from short lines of a file, and so many that staging the lines is quicker. */
    private static boolean readsMostOfFile(IndexedWork work) {
        Operand table = work.table();
        return work.action() == Action.TAKE
                && table.isMapped()
                && table.hasStrides()
                && work.tableSteps()[work.axis()] == table.width()
                && work.extent() <= Scratch.ROOM / table.width()
                && table.size() / FILE_SHARE <= work.shape().size();
    }

    /** A take first copies a table that has no strides or lies in a file, if it is small and read often enough. */
    private static IndexedWork withStagedTable(IndexedWork work, StagingBuffer buffer) {
        Operand table = work.table();
        boolean pays = work.action() == Action.TAKE
                && (!table.hasStrides() || readsMostOfFile(work))
                && table.byteSize() <= Scratch.ROOM
                && table.size() <= LOOKUP_COST * work.shape().size();
        return pays ? work.with(buffer.load(table), work.indices(), work.stream()) : work;
    }

    private void runTile(IndexedWork tile, StagingBuffer indices, StagingBuffer stream, MemorySegment offsets) {
        boolean inPlace = tile.hasUsableStream();
        boolean writesBack = tile.action() == Action.TAKE && !inPlace;
        IndexedWork staged = tile.with(
                tile.table(),
                tile.hasUsableIndices() ? tile.indices() : indices.load(tile.indices()),
                writesBack
                        ? stream.blank(tile.shape())
                        : stream.read(tile.stream().spreadTo(tile.shape())));
        loops(staged, inPlace).run(offsets, 0, 1);
        if (writesBack) {
            stream.store(tile.stream());
        }
    }
}
