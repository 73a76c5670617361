package dev.weft.memory.kernel.layout;

import dev.weft.views.index.Evaluator;
import dev.weft.views.index.Follower;
import dev.weft.views.index.IndexMap;
import dev.weft.views.index.Opaque;
import dev.weft.views.index.Stage;
import dev.weft.views.index.Strided;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's way through an index map, with its users' layouts compiled. */
public final class Route {
    private final IndexMap map;
    private final long positions;
    private final Evaluator evaluator;
    private @Nullable Placed last;

    /**
     * For a job of so many positions.
     *
     * @param leavesLast whether a user's layout with at most strides under it is left to a {@link #mover}
     */
    public Route(IndexMap map, long positions, boolean leavesLast) {
        this.map = map;
        this.positions = positions;
        List<Stage> stages = map.stages();
        List<Follower> followers = new ArrayList<>(stages.size());
        for (int k = 0; k < stages.size(); ) {
            Stage stage = stages.get(k++);
            if (!(stage instanceof Opaque opaque)) {
                followers.add(stage);
                continue;
            }
            Placed folded =
                    k < stages.size() && stages.get(k) instanceof Strided under ? Placed.over(opaque, under) : null;
            Placed placed = folded != null ? folded : Placed.of(opaque);
            k += folded != null ? 1 : 0;
            if (leavesLast && k == stages.size()) {
                last = placed;
            } else {
                followers.add(Walker.listing(placed, positions));
            }
        }
        this.evaluator = new Evaluator(map, followers);
    }

    /** Its runs may be listed. */
    public Evaluator evaluator() {
        return evaluator;
    }

    /** Whether the evaluator's results have still to go through a user's layout. */
    public boolean endsInLayout() {
        return last != null;
    }

    /** A walker that moves the elements behind the evaluator's results. */
    public Walker mover(Transfer transfer, Walker.Memory memory) {
        return Walker.moving(last != null ? last : Placed.unchanged(map.span()), positions, transfer, memory);
    }
}
