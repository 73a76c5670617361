package dev.weft.views.mesh;

import java.util.List;

/**
 * One axis of a tensor and the cuts that a sharding makes in it. Its parts are numbered in row-major order of the mesh
 * axes that cut, and a <em>place</em> is a rank's index in the row-major order of the whole mesh.
 */
record AxisSplit(long extent, List<Cut> cuts) {
    /** The indices from {@code start} until {@code end}, which a part is the first to hold, in a row, from {@code offset} on. */
    record HeldRun(int part, long start, long end, long offset) {}

    int parts() {
        int parts = 1;
        for (Cut cut : cuts) {
            parts *= cut.ways();
        }
        return parts;
    }

    int partAt(int place) {
        int part = 0;
        for (Cut cut : cuts) {
            part = part * cut.ways() + place / cut.meshStride() % cut.ways();
        }
        return part;
    }

    /** The first place that holds a part. Such places add up over the axes of a tensor. */
    int placeOf(int part) {
        int place = 0;
        int rest = part;
        for (Cut cut : cuts.reversed()) {
            place += rest % cut.ways() * cut.meshStride();
            rest /= cut.ways();
        }
        return place;
    }

    Ranges heldAt(int place) {
        Ranges held = Ranges.whole(extent);
        for (Cut cut : cuts) {
            held = cut.part(held, place / cut.meshStride() % cut.ways());
        }
        return held;
    }

    /** The longest run around an index. It is found by division, with no search through the ranks. */
    HeldRun runAt(long index) {
        Ranges held = Ranges.whole(extent);
        int part = 0;
        for (Cut cut : cuts) {
            int coordinate = cut.coordinateOf(held, index);
            held = cut.part(held, coordinate);
            part = part * cut.ways() + coordinate;
        }
        int range = held.rangeAt(index);
        long start = held.start(range);
        long end = held.end(range);
        if (!cuts.isEmpty()) {
            start = Math.max(start, cuts.getFirst().earliestStart(index));
            end = Math.min(end, cuts.getFirst().latestEnd(index));
        }
        return new HeldRun(part, start, end, held.countBelow(start));
    }

    /**
     * How many places after its first holder a run is read. Where the run is repeated, a reader that holds it reads
     * its own, and other readers take turns.
     *
     * @param own the reader's place in this mesh, or -1
     */
    int distanceToCopy(HeldRun run, int own, int turn) {
        int copies = cuts.isEmpty() ? 1 : cuts.getFirst().copiesAt(run.start());
        if (copies == 1) {
            return 0;
        }
        Cut cut = cuts.getFirst();
        int ownCopy = own < 0 ? -1 : own / cut.meshStride() % cut.ways() - run.part();
        return (ownCopy >= 0 && ownCopy < copies ? ownCopy : turn % copies) * cut.meshStride();
    }
}
