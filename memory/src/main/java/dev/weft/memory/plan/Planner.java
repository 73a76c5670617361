package dev.weft.memory.plan;

import dev.weft.memory.element.Format;
import dev.weft.memory.machine.BoundedCache;
import dev.weft.views.index.Box;
import dev.weft.views.index.IndexMap;
import dev.weft.views.index.Loop;
import dev.weft.views.index.Opaque;
import dev.weft.views.index.Remapped;
import dev.weft.views.index.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the plan of a job, and remembers recent ones. */
public final class Planner {
    /** Enough for a reflecting pad on five axes. Past it the ranges stay apart, and are followed as the copy runs. */
    private static final int MOST_BOXES = 256;

    /** Each box may hold its own copy of an index list. So many boxes, or entries in all, are always affordable. */
    private static final int AFFORDABLE_BOXES = 8;

    private static final long AFFORDABLE_ENTRIES = 1 << 22;

    /** Past that, the job must move so many bytes for each entry. */
    private static final int BYTES_PER_ENTRY = 32;

    /** The most stages and table entries that a remembered job may hold on to. */
    private static final int MOST_RETAINED = 2048;

    /** A stage without a table takes about as much memory as so many entries. */
    private static final int ENTRIES_PER_STAGE = 16;

    /** A box that is smaller than this fraction of the largest is an edge. */
    private static final int BULK_FRACTION = 8;

    private static final BoundedCache<Record, Plan> RECENT = new BoundedCache<>(512);

    /** Each piece may hold a few kilobytes of tables, so plans of more pieces than this are kept in smaller numbers. */
    private static final int FEW_PIECES = 16;

    private static final BoundedCache<Record, Plan> RECENT_LARGE = new BoundedCache<>(64);

    private Planner() {}

    public static Plan find(CopyKey job) {
        Plan known = known(job);
        return known != null ? known : make(job);
    }

    /** The plan, if it is remembered. */
    public static @Nullable Plan known(CopyKey job) {
        return isLight(job) ? remembered(job) : null;
    }

    /** The plan, if it is remembered. */
    public static @Nullable Plan known(PatchKey job) {
        return remembered(job);
    }

    private static @Nullable Plan remembered(Record key) {
        Plan known = RECENT.get(key);
        return known != null ? known : RECENT_LARGE.get(key);
    }

    /** A new plan, which is remembered if it holds little. */
    public static Plan make(CopyKey job) {
        Plan plan = plan(job);
        return isLight(job) ? cacheFor(plan).keep(job, plan) : plan;
    }

    /** A new plan for patches, from the job of their maps. */
    public static Plan make(PatchKey patches, CopyKey job) {
        Plan plan = plan(job);
        Plan shifted = new ShiftedPlan(
                plan,
                (job.source().base() - patches.source().origin()) * job.from().width(),
                (job.target().base() - patches.target().origin()) * job.to().width());
        return isLight(job) ? cacheFor(plan).keep(patches, shifted) : shifted;
    }

    private static BoundedCache<Record, Plan> cacheFor(Plan plan) {
        return plan instanceof TiledPlan tiled && tiled.pieces() > FEW_PIECES ? RECENT_LARGE : RECENT;
    }

    private static boolean isLight(CopyKey job) {
        return isLight(job.source()) && isLight(job.target());
    }

    /**
     * The tile of which most of a strided copy consists.
     *
     * @param extents those of its loops, in the order of the target
     * @param fitsScratch whether it can be staged
     */
    public record MainTile(List<Long> extents, boolean fitsScratch) {}

    /** What the tuner asks, to know which settings make a difference. The copy is a single box. */
    public static MainTile mainTile(CopyKey job) {
        Box box =
                Objects.requireNonNull(Box.cover(job.source(), job.target(), 1)).getFirst();
        Move move = Move.of(box, job.from(), job.to(), job.sides());
        Move tile = move.with(new TilePlanner(job.settings(), move, job.footprint())
                .cut(1)
                .getFirst()
                .tile());
        return new MainTile(
                tile.loops().stream().map(Loop::extent).toList(), Staging.inTargetOrder(tile, tile.to()) != null);
    }

    /** Whether a map may be remembered. A user's layout may hold anything, and its equality is not ours to rely on. */
    public static boolean isLight(IndexMap map) {
        if (map.isStrided()) {
            return true;
        }
        long retained = 0;
        for (int k = 0; k < map.stages().size() && retained <= MOST_RETAINED; k++) {
            Stage stage = map.stages().get(k);
            if (stage instanceof Opaque) {
                return false;
            }
            retained += Math.max(entries(stage), ENTRIES_PER_STAGE);
        }
        return retained <= MOST_RETAINED;
    }

    private static long entries(Stage stage) {
        return stage instanceof Remapped remapped ? remapped.map().entries() : 0;
    }

    private static int mostBoxes(CopyKey job) {
        long entries = 1;
        for (IndexMap map : List.of(job.source(), job.target())) {
            for (Stage stage : map.stages()) {
                entries += Math.min(entries(stage), map.shape().size());
            }
        }
        long affordable = Math.max(AFFORDABLE_ENTRIES, job.byteSize() / BYTES_PER_ENTRY);
        return Math.clamp(affordable / entries, AFFORDABLE_BOXES, MOST_BOXES);
    }

    private static Plan plan(CopyKey job) {
        if (job.to().dtype().isComplex() && !job.from().dtype().isComplex()) {
            return ToComplexPlan.of(job);
        }
        Plan twoPasses = PaddedFirstPlan.of(job);
        return twoPasses != null ? twoPasses : inOnePass(job);
    }

    static Plan inOnePass(CopyKey job) {
        if (!job.target().isOneToOne()) {
            return new EvaluatedPlan(job, "the target may repeat elements, so it is written in row-major order");
        }
        List<Box> boxes = Box.cover(job.source(), job.target(), mostBoxes(job));
        return boxes == null ? new EvaluatedPlan(job, whyUncovered(job)) : tiled(job, boxes);
    }

    private static String whyUncovered(CopyKey job) {
        for (IndexMap map : List.of(job.source(), job.target())) {
            for (Stage stage : map.stages()) {
                if (stage instanceof Opaque opaque) {
                    return "layout " + opaque.layout() + " is not built in";
                }
            }
        }
        return "the views do not come apart into " + mostBoxes(job) + " strided boxes";
    }

    private static Plan tiled(CopyKey job, List<Box> boxes) {
        long largest = 0;
        for (Box box : boxes) {
            largest = Math.max(largest, box.size());
        }
        Fills fills = new Fills(job.from(), job.to());
        List<Piece> pieces = new ArrayList<>();
        int bulk = 0;
        for (Box box : boxes) {
            Number fill = box.fill();
            Format to = job.to();
            Move move = fill == null
                    ? Move.of(box, job.from(), job.fromUnit(), to, job.toUnit(), job.sides())
                    : Move.of(box, to, to.width(), to, job.toUnit(), job.sides().fromNative());
            TilePlanner planner = new TilePlanner(job.settings(), move, job.footprint());
            // Each box gets its share of a tile, so that all keep pace with each other.
            for (EqualTiles part :
                    planner.cut((double) box.size() / job.source().shape().size())) {
                Piece piece = new Piece(
                        part,
                        planner.numbered(part),
                        planner.plan(part.tile()),
                        fill,
                        fill == null ? null : fills.element(fill));
                // The bulk goes first: it brings in the cache lines that the edges then touch at a stride.
                pieces.add(box.size() >= largest / BULK_FRACTION ? bulk++ : pieces.size(), piece);
            }
        }
        return new TiledPlan(pieces, job.byteSize());
    }
}
