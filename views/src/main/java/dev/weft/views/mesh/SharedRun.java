package dev.weft.views.mesh;

import java.util.ArrayList;
import java.util.List;

/**
 * A stretch of one axis that lies unbroken in both a source shard and a target shard. A block is one for each axis.
 *
 * @param run the source's run that has it
 */
record SharedRun(AxisSplit.HeldRun run, long sourceOffset, long targetOffset, long length) {
    /** The overlaps that make up what a target holds of an axis, in order. */
    static List<SharedRun> all(AxisSplit source, Ranges wanted) {
        List<SharedRun> overlaps = new ArrayList<>();
        for (int range = 0; range < wanted.count(); range++) {
            long at = wanted.start(range);
            while (at < wanted.end(range)) {
                AxisSplit.HeldRun run = source.runAt(at);
                long end = Math.min(run.end(), wanted.end(range));
                long targetOffset = wanted.offset(range) + at - wanted.start(range);
                overlaps.add(new SharedRun(run, run.offset() + at - run.start(), targetOffset, end - at));
                at = end;
            }
        }
        return overlaps;
    }
}
