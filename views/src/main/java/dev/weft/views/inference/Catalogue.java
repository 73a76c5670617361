package dev.weft.views.inference;

import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Lists the usual layouts of a shape, as {@link BufferLayout#usual} describes them. */
final class Catalogue {
    /** The search tabulates pairs of candidates. */
    static final int MOST_CANDIDATES = 4096;

    private final Shape shape;
    private final Set<BufferLayout> layouts = new LinkedHashSet<>();
    private final List<List<Integer>> orders = new ArrayList<>();

    private Catalogue(Shape shape) {
        this.shape = shape;
    }

    static List<BufferLayout> of(Shape shape, long... blockSizes) {
        for (long size : blockSizes) {
            if (size < 1) {
                throw AxisLists.refused("layouts", shape, "the block size " + size + " is not positive");
            }
        }
        return new Catalogue(shape).list(blockSizes);
    }

    /** The axes whose order matters. */
    static List<Integer> longAxes(Shape shape) {
        return IntStream.range(0, shape.rank())
                .filter(axis -> shape.size() > 0 && shape.extent(axis) > 1)
                .boxed()
                .toList();
    }

    private List<BufferLayout> list(long[] blockSizes) {
        List<Integer> axes = longAxes(shape);
        List<Integer> others = IntStream.range(0, shape.rank())
                .boxed()
                .filter(axis -> !axes.contains(axis))
                .toList();
        addOrders(others, axes);
        for (List<Integer> order : orders) {
            for (int axis : axes) {
                Arrays.stream(blockSizes).forEach(size -> add(order, List.of(axis), size));
            }
        }
        if (axes.size() >= 2) {
            for (List<Integer> order : orders) {
                List<Integer> fastest = order.subList(order.size() - 2, order.size());
                Arrays.stream(blockSizes).forEach(size -> add(order, fastest, size));
            }
        }
        add(BufferLayout.splat(shape));
        return List.copyOf(layouts);
    }

    private void addOrders(List<Integer> placed, List<Integer> rest) {
        if (rest.isEmpty()) {
            orders.add(placed);
            add(placed, List.of(), 1);
        }
        for (Integer next : rest) {
            List<Integer> longer = new ArrayList<>(placed);
            longer.add(next);
            addOrders(longer, rest.stream().filter(axis -> !axis.equals(next)).toList());
        }
    }

    private void add(List<Integer> order, List<Integer> blocked, long size) {
        long[] tile = new long[shape.rank()];
        Arrays.fill(tile, 1);
        for (int axis : blocked) {
            if (shape.extent(axis) % size != 0) {
                return;
            }
            tile[axis] = size;
        }
        add(BufferLayout.tiled(shape, order, tile));
    }

    private void add(BufferLayout layout) {
        if (layouts.add(layout) && layouts.size() > MOST_CANDIDATES) {
            throw AxisLists.refused("layouts", shape, "their number is past the limit of " + MOST_CANDIDATES);
        }
    }
}
