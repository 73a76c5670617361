package dev.weft.views.index;

/** A map from the row-major indices of a view to those of its source. */
public sealed interface Stage extends Follower permits Radix, Opaque {
    /** Fewer evenly spaced indices of a list are mapped sooner one by one. */
    int SHORTEST_FOLLOWED = 8;

    /** The source index, or {@link AxisMap#MASKED}. */
    long apply(long index);

    /** What a masked index reads as. */
    Number fillAt(long index);

    /** Maps {@code count} indices that lie {@code stride} apart, and appends the result to {@code out}. */
    void follow(long start, long stride, int count, Runs out);

    @Override
    default void follow(Runs in, int run, Runs out) {
        if (!in.isListed(run)) {
            follow(in.start(run), in.stride(run), in.count(run), out);
            return;
        }
        long[] list = in.list();
        int end = (int) in.start(run) + in.count(run);
        int done = (int) in.start(run);
        for (int first = done, next; first + SHORTEST_FOLLOWED <= end; first = Math.max(next - 1, done)) {
            long stride = list[first + 1] - list[first];
            next = first + 2;
            while (next < end && list[next] - list[next - 1] == stride) {
                next++;
            }
            if (next - first >= SHORTEST_FOLLOWED) {
                followEach(list, done, first, out);
                follow(list[first], stride, next - first, out);
                done = next;
            }
        }
        followEach(list, done, end, out);
    }

    private void followEach(long[] indices, int from, int to, Runs out) {
        int first = out.reserve(to - from);
        int place = first;
        long[] sources = out.list();
        for (int k = from; k < to; k++) {
            long source = apply(indices[k]);
            if (source == AxisMap.MASKED) {
                out.addListed(first, place - first);
                out.addMasked(fillAt(indices[k]), 1);
                first = place;
            } else {
                sources[place++] = source;
            }
        }
        out.addListed(first, place - first);
    }
}
