package dev.weft.views.mesh;

import dev.weft.views.Shape;
import dev.weft.views.algebra.NestedLayout;
import dev.weft.views.algebra.NoClosedFormException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where a mesh lies in the one that it was taken from: it is the group of an orthogonal layout that starts at an index
 * of the root's ranks. Axes are given by number, and all arguments have been checked against the mesh.
 */
record Embedding(RankMap root, int start, MeshLayout layout) {
    static Embedding whole(RankMap root, Shape shape) {
        return new Embedding(root, 0, MeshLayout.of(NestedLayout.of(shape)));
    }

    /** The embedding with the axes of all these, through a rank that they share. */
    static Embedding crossing(List<Embedding> parts, int rank) {
        RankMap root = parts.getFirst().root;
        if (parts.stream().anyMatch(part -> !part.root.equals(root))) {
            throw new IllegalArgumentException("they were not taken from one mesh");
        }
        MeshLayout layout =
                MeshLayout.concatenate(parts.stream().map(Embedding::layout).toList());
        if (!layout.isOrthogonal()) {
            throw new IllegalArgumentException(
                    "their axes " + layout + (layout.isOverlapping() ? " overlap" : " are not orthogonal"));
        }
        int shared = root.indexOf(rank);
        return new Embedding(
                root,
                shared - parts.stream().mapToInt(part -> shared - part.start).sum(),
                layout);
    }

    RankMap ranks() {
        return RankMap.of(root.pick(start, layout.ranksFromZero()));
    }

    /** The slice along some axes that passes through a position. */
    Embedding through(long[] position, List<Integer> axes) {
        long[] first = position.clone();
        axes.forEach(axis -> first[axis] = 0);
        long[] offset = new long[1];
        layout.asLayout().toSource(first, offset);
        return new Embedding(root, start + (int) offset[0], select(axes));
    }

    /** All slices along some axes, in row-major order of the others. */
    List<Embedding> slices(List<Integer> axes) {
        MeshLayout slice = select(axes);
        return Arrays.stream(select(others(axes)).ranksFromZero())
                .mapToObj(offset -> new Embedding(root, start + offset, slice))
                .toList();
    }

    /** Replaces some axes by one, which is put at {@code at} among the others. */
    Embedding flatten(List<Integer> axes, int at) {
        return new Embedding(
                root, start, select(others(axes)).splice(at, at, select(axes).collapse()));
    }

    Embedding unflatten(int axis, Shape shape) {
        try {
            MeshLayout parts = layout.axis(axis).compose(MeshLayout.of(NestedLayout.of(shape)));
            return new Embedding(root, start, layout.splice(axis, axis + 1, parts));
        } catch (NoClosedFormException _) {
            // No strides over the root say it. Over the mesh's own ranks every axis is dense, and so they do.
            return whole(ranks(), layout.shape()).unflatten(axis, shape);
        }
    }

    private MeshLayout select(List<Integer> axes) {
        return MeshLayout.concatenate(axes.stream().map(layout::axis).toList());
    }

    private List<Integer> others(List<Integer> axes) {
        return IntStream.range(0, layout.shape().rank())
                .boxed()
                .filter(axis -> !axes.contains(axis))
                .toList();
    }
}
