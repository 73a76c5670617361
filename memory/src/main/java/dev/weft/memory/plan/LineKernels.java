package dev.weft.memory.plan;

import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.copy.CastRecipe;
import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.ScalarKernel;
import dev.weft.memory.kernel.copy.Sides;
import dev.weft.memory.kernel.copy.VectorKernel;
import dev.weft.memory.machine.BoundedCache;
import dev.weft.memory.machine.Settings;
import dev.weft.views.index.Box;
import dev.weft.views.index.Loop;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kernels for the lines of a copy with no plan that are no plain runs. They take any length, so all shapes share them. */
public final class LineKernels {
    /** A vector kernel takes no line that is shorter than the one it was chosen for, which has this length. */
    private static final int SHORTEST_VECTOR = 128;

    /** Setting up a shorter line takes longer than moving it, so the loop over such lines goes inside. */
    private static final int SHORT_LINE = 8;

    /** Choosing a vector kernel may load hundreds of classes, which fewer bytes do not repay. */
    private static final long HOT_BYTES = 8 << 20;

    private record Key(Format from, Format to, Sides sides, Settings settings) {
        // Written out, since a record's own take a fresh JVM milliseconds to link.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key
                    && from.equals(key.from)
                    && to.equals(key.to)
                    && sides.equals(key.sides)
                    && settings.equals(key.settings);
        }

        @Override
        public int hashCode() {
            return 31 * (31 * from.hashCode() + to.hashCode()) + sides.hashCode();
        }
    }

    private static final BoundedCache<Key, LineKernels> KNOWN = new BoundedCache<>(64);

    private final Key key;
    private final Loop run;

    // Racy but safe: kernels are immutable, and a lost update only delays the choice.
    private @Nullable ScalarKernel forSteps;
    private @Nullable ScalarKernel forRuns;
    private @Nullable VectorKernel vector;
    private long heat;

    private LineKernels(Key key) {
        this.key = key;
        this.run = Loop.of(SHORTEST_VECTOR, key.from.width(), key.to.width());
    }

    public static LineKernels of(Format from, Format to, Sides sides, Settings settings) {
        Key key = new Key(from, to, sides.forWidths(from.width(), to.width()), settings);
        LineKernels known = KNOWN.get(key);
        return known != null ? known : KNOWN.keep(key, new LineKernels(key));
    }

    /** Copies or casts elements that lie any steps apart. */
    void move(MemorySegment source, long from, MemorySegment target, long to, Loop rows, Loop columns) {
        ScalarKernel kernel = forSteps;
        if (kernel == null) {
            kernel = key.from.equals(key.to)
                    ? ScalarKernel.moving(key.to.width(), key.sides, null)
                    : ScalarKernel.casting(key.from, key.to, key.sides, null);
            forSteps = kernel;
        }
        Grid grid = columns.extent() < Math.min(rows.extent(), SHORT_LINE)
                ? new Grid(columns, rows)
                : new Grid(rows, columns);
        kernel.run(source, from, target, to, grid);
    }

    /** Casts adjacent elements. */
    public void cast(MemorySegment source, long from, MemorySegment target, long to, Loop rows, long count) {
        Loop columns = new Loop(count, run.source(), run.target());
        if (count < SHORT_LINE) {
            move(source, from, target, to, rows, columns);
            return;
        }
        Grid grid = new Grid(rows, columns);
        long byteSize = rows.extent() * count * key.to.width();
        VectorKernel wide = count < SHORTEST_VECTOR ? null : vector(byteSize);
        if (wide != null && wide.isReady(byteSize, key.settings.isEager())) {
            wide.run(source, from, target, to, grid);
            return;
        }
        ScalarKernel kernel = forRuns;
        if (kernel == null) {
            kernel = ScalarKernel.casting(key.from, key.to, key.sides, run);
            forRuns = kernel;
        }
        kernel.run(source, from, target, to, grid);
    }

    private @Nullable VectorKernel vector(long byteSize) {
        if (heat < HOT_BYTES) {
            long more = key.settings.isEager() ? HOT_BYTES : heat + byteSize;
            heat = more;
            if (more >= HOT_BYTES && !key.sides.readsFile() && !key.sides.writesFile()) {
                Move model = new Move(new Box(0, 0, List.of(run), null), key.from, key.to, key.sides);
                Match match = new RecipeMatcher(key.settings, model).find();
                if (match != null && match.recipe() instanceof CastRecipe recipe) {
                    vector = new VectorKernel(recipe, key.sides, run);
                }
            }
        }
        return vector;
    }
}
