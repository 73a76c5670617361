package dev.weft.views.index;

/** Follows blocks of positions through any index map, in row-major order. It holds buffers, so it serves one thread. */
public final class Evaluator {
    private final IndexMap map;
    private Runs runs = new Runs();
    private Runs spare = new Runs();

    public Evaluator(IndexMap map) {
        this.map = map;
    }

    /**
     * The elements behind {@code count} positions from {@code first} on, counted from the map's {@linkplain
     * IndexMap#base base}. The result is valid until the next call.
     */
    public Runs evaluate(long first, int count) {
        DeepStages.charge(map.stages(), count);
        runs.clear();
        runs.add(first, 1, count);
        for (Stage stage : map.stages()) {
            Runs in = runs;
            runs = spare;
            spare = in;
            runs.clear();
            for (int run = 0; run < in.size(); run++) {
                Number fill = in.fill(run);
                if (fill == null) {
                    stage.follow(in.start(run), in.stride(run), in.count(run), runs);
                } else {
                    runs.addMasked(fill, in.count(run));
                }
            }
        }
        return runs;
    }
}
