package dev.weft.memory.file;

import dev.weft.memory.tile.AxisOrder;
import dev.weft.memory.tile.Extents;
import dev.weft.memory.tile.Odometer;
import dev.weft.memory.tile.Tile;
import dev.weft.memory.tile.TileSize;
import dev.weft.memory.tile.Tiles;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A view cut into blocks of a bounded size, each with long runs in memory and in a row-major file.
 *
 * <p>Whole rows of the file would do for most views. But each such block of a transpose touches every page of the memory,
 * so a mapping larger than RAM would be read once a block. Here the blocks of a transpose are square, and come in the
 * memory's order, so that what the system reads ahead is used next.
 */
final class FileBlocks {
    /** Takes a run of a dense block, and its offset in the file's elements, in bytes. */
    interface RunTask {
        void accept(MemorySegment run, long offset) throws IOException;
    }

    private final long[] extents;
    private final int width;
    private final Tiles tiles;

    /** Cuts a shape that is not empty. Without strides, the blocks are whole rows in order. */
    FileBlocks(Shape shape, long @Nullable [] strides, int width, long mostBytes) {
        this.extents = shape.toArray();
        this.width = width;
        long most = mostBytes / width;
        int[] order = strides == null ? AxisOrder.rowMajor(extents.length) : AxisOrder.slowestFirst(strides);
        long side = (long) Math.sqrt((double) most);
        this.tiles = new Tiles(
                extents, TileSize.exact(extents).grow(order, side).grow(most).sizes(), order);
    }

    Tiles tiles() {
        return tiles;
    }

    /** Cuts the elements of a block, which start the buffer, into the runs that are adjacent in the file. */
    void forEachRun(Tile block, MemorySegment buffer, RunTask task) throws IOException {
        int cut = Math.max(extents.length - 1, 0);
        while (cut > 0 && block.extents()[cut] == extents[cut]) {
            cut--;
        }
        long runBytes = Extents.size(block.extents(), cut, extents.length) * width;
        long[] strides = Extents.rowMajor(extents, width);
        long[] offset = {block.offset(strides)};
        Odometer runs = new Odometer(block.extents(), cut, new long[][] {strides}, offset);
        long at = 0;
        do {
            task.accept(buffer.asSlice(at, runBytes), offset[0]);
            at += runBytes;
        } while (runs.advance());
    }
}
