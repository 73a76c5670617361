package dev.weft.bench.peers;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What a slice picks from one axis.
 *
 * @param low the lowest index that it picks
 * @param stride the distance between the picked indices, which is positive
 * @param single whether the axis is removed
 */
record Range(long low, long count, long stride, boolean backward, boolean single) {

    long high() {
        return low + (count - 1) * stride;
    }

    /** One range for each axis. Weft's own slices work out the bounds. */
    static List<Range> of(String text, Shape shape) {
        List<String> items = new ArrayList<>(List.of(text.strip().split("\\s*,\\s*")));
        int ellipsis = items.contains("...") ? items.indexOf("...") : items.size();
        items.remove("...");
        if (items.contains("None") || shape.size() == 0) {
            throw JvmPeer.lacks("the slice " + text);
        }
        items.addAll(ellipsis, Collections.nCopies(shape.rank() - items.size(), ":"));
        List<Range> ranges = new ArrayList<>();
        for (int axis = 0; axis < shape.rank(); axis++) {
            Layout line = Layout.identity(Shape.of(shape.extent(axis))).slice(items.get(axis));
            long count = line.shape().size();
            long first = source(line, 0);
            long last = source(line, count - 1);
            long stride = count == 1 ? 1 : Math.abs(last - first) / (count - 1);
            ranges.add(new Range(
                    Math.min(first, last),
                    count,
                    stride,
                    last < first,
                    line.shape().rank() == 0));
        }
        return ranges;
    }

    private static long source(Layout line, long index) {
        long[] source = new long[1];
        line.reshape(-1).toSource(new long[] {index}, source);
        return source[0];
    }
}
