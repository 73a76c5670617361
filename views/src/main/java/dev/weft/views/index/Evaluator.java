package dev.weft.views.index;

import java.util.List;

/** Follows blocks of positions through any index map, in their order. It holds buffers, so it serves one thread. */
public final class Evaluator {
    private final IndexMap map;
    private final List<? extends Follower> followers;
    private Runs runs = new Runs();
    private Runs spare = new Runs();

    /** Asks users' layouts the plain way, which lists no indices. */
    public Evaluator(IndexMap map) {
        this(map, map.stages());
    }

    /** With followers that stand for the map's stages, outermost first. */
    public Evaluator(IndexMap map, List<? extends Follower> followers) {
        this.map = map;
        this.followers = followers;
    }

    /**
     * The elements behind {@code count} positions from {@code first} on, counted from the map's {@linkplain
     * IndexMap#base base}. The result is valid until the next call.
     */
    public Runs evaluate(long first, int count) {
        positions().add(first, 1, count);
        return evaluate(count);
    }

    /** An empty list, for the positions that the next {@link #evaluate(int)} takes. */
    public Runs positions() {
        runs.clear();
        return runs;
    }

    /** The elements behind the {@link #positions}, of which there are so many. */
    public Runs evaluate(int count) {
        DeepStages.charge(map.stages(), count);
        for (Follower follower : followers) {
            Runs in = runs;
            runs = spare;
            spare = in;
            runs.clear();
            for (int run = 0; run < in.size(); run++) {
                Number fill = in.fill(run);
                if (fill == null) {
                    follower.follow(in, run, runs);
                } else {
                    runs.addMasked(fill, in.count(run));
                }
            }
        }
        return runs;
    }
}
