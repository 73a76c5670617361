package dev.weft.views.mesh;

import dev.weft.views.Shape;
import dev.weft.views.index.RowMajor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ranks on a grid with named axes, as in PyTorch's {@code DeviceMesh}, but with no devices and no current rank.
 *
 * <p>A mesh has from 1 to 64 axes and from 1 to 2^20 ranks, which are distinct and not negative. Its names are distinct,
 * and made of letters, digits, {@code _}, {@code .} and {@code -}. A method throws {@link IllegalArgumentException} if
 * its result would break these rules, if it is given a rank or a name that the mesh lacks, or one name twice.
 *
 * <p>Meshes are immutable, and equal if their names, shapes and ranks are. Each also remembers its <em>root</em>, the
 * mesh from which it was derived, for {@link #layout} and {@link #concatenate} alone.
 */
public final class DeviceMesh {
    private final List<String> names;
    private final Embedding embedding;
    private final RankMap ranks;

    private DeviceMesh(List<String> names, Embedding embedding) {
        this.names = AxisNames.checked(names, embedding.layout().shape());
        this.embedding = embedding;
        this.ranks = embedding.ranks();
    }

    /** Returns the root mesh of the ranks 0, 1, 2, … in row-major order, with one name for each axis. */
    public static DeviceMesh of(Shape shape, String... names) {
        try {
            return root(shape, List.of(names), RankMap.counting(shape.size()));
        } catch (IllegalArgumentException e) {
            throw Text.refusal("mesh of shape " + shape, e);
        }
    }

    static DeviceMesh root(Shape shape, List<String> names, RankMap ranks) {
        if (ranks.size() != shape.size()) {
            throw new IllegalArgumentException(
                    "shape " + shape + " needs " + shape.size() + " ranks, not " + ranks.size());
        }
        return new DeviceMesh(names, Embedding.whole(ranks, shape));
    }

    /**
     * Reads what {@link #toString} writes: {@code dp=2, tp=4}, or with other ranks {@code tp=2 on [5, 3]}. The axes may
     * stand in brackets, as in {@code (dp=2, tp=4)}, and either list may end with a comma.
     *
     * @throws IllegalArgumentException if the text is anything else, or the mesh would break the rules of this class
     */
    public static DeviceMesh parse(String text) {
        return MeshParser.parse(text);
    }

    /**
     * Returns the mesh that has the axes of all these, in order, and that each of them is a sub-mesh of.
     *
     * @throws IllegalArgumentException unless the meshes have roots with the same ranks, have a rank in common, and
     *     have layouts that together are {@linkplain MeshLayout#isOrthogonal orthogonal}
     */
    public static DeviceMesh concatenate(DeviceMesh first, DeviceMesh... others) {
        List<DeviceMesh> meshes = new ArrayList<>(List.of(others));
        meshes.addFirst(first);
        try {
            int shared = Arrays.stream(first.ranks())
                    .filter(rank -> meshes.stream().allMatch(mesh -> mesh.contains(rank)))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("they have no rank in common"));
            return new DeviceMesh(
                    meshes.stream().flatMap(mesh -> mesh.names.stream()).toList(),
                    Embedding.crossing(
                            meshes.stream().map(mesh -> mesh.embedding).toList(), shared));
        } catch (IllegalArgumentException e) {
            String listed = meshes.stream().map(Text::abridge).collect(Collectors.joining(" and "));
            throw Text.refusal("concatenate meshes " + listed, e);
        }
    }

    /**
     * Returns a root mesh with these axes and other ranks, one for each position in row-major order.
     *
     * @throws IllegalArgumentException unless there are {@link #size} distinct ranks, and none is negative
     */
    public DeviceMesh withRanks(int... ranks) {
        try {
            return root(shape(), names, RankMap.of(ranks));
        } catch (IllegalArgumentException e) {
            throw Text.refusal("withRanks of mesh " + Text.abridge(this), e);
        }
    }

    /** Returns the names of the axes. */
    public List<String> axisNames() {
        return names;
    }

    /** Returns the extents of the axes. */
    public Shape shape() {
        return layout().shape();
    }

    /** Returns the number of ranks. */
    public int size() {
        return ranks.size();
    }

    /** Returns the ranks in row-major order, in a new array. */
    public int[] ranks() {
        return ranks.toArray();
    }

    /** Returns the layout of which this mesh is one {@linkplain MeshLayout#groups group} over its root's ranks. */
    public MeshLayout layout() {
        return embedding.layout();
    }

    /** Returns whether this mesh has a rank. */
    public boolean contains(int rank) {
        return ranks.indexOf(rank) >= 0;
    }

    /**
     * Returns a rank's coordinate along each axis.
     *
     * @throws IllegalArgumentException if the rank is not in this mesh
     */
    public long[] positionOf(int rank) {
        long[] position = new long[names.size()];
        RowMajor.position(shape(), placeOf(rank), position);
        return position;
    }

    /**
     * Returns the rank with these coordinates.
     *
     * @throws IndexOutOfBoundsException if the position lies outside the shape
     */
    public int rankAt(long... position) {
        if (!shape().contains(position)) {
            throw new IndexOutOfBoundsException(
                    "position " + Arrays.toString(position) + " is outside mesh " + Text.abridge(this));
        }
        return rankInPlace((int) RowMajor.index(shape(), position));
    }

    /** Returns the mesh of these axes, in this order, that has a rank. It is PyTorch's {@code mesh[axes]} on that rank. */
    public DeviceMesh subMesh(int rank, String... axes) {
        long[] position = positionOf(rank);
        return derive(
                "subMesh",
                axes,
                () -> new DeviceMesh(List.of(axes), embedding.through(position, AxisNames.find(names, axes))));
    }

    /** Returns all meshes of these axes, in row-major order of the other axes. Each rank is in exactly one. */
    public List<DeviceMesh> subMeshes(String... axes) {
        return derive(
                "subMeshes",
                axes,
                () -> embedding.slices(AxisNames.find(names, axes)).stream()
                        .map(slice -> new DeviceMesh(List.of(axes), slice))
                        .toList());
    }

    /**
     * Merges these axes, or all if none is given, into one with a new name. It stands where the earliest of them stood,
     * and the last one given runs fastest in it.
     */
    public DeviceMesh flatten(String name, String... axes) {
        String[] merged = axes.length == 0 ? names.toArray(String[]::new) : axes;
        return derive("flatten", merged, () -> {
            List<Integer> found = AxisNames.find(names, merged);
            int at = Collections.min(found);
            List<String> renamed = new ArrayList<>(names);
            renamed.removeAll(List.of(merged));
            renamed.add(at, name);
            return new DeviceMesh(renamed, embedding.flatten(found, at));
        });
    }

    /**
     * Splits an axis into several, in row-major order. Where no layout over the root can express that, which takes an
     * axis merged from others that were not neighbours, the result is a root itself.
     *
     * @throws IllegalArgumentException unless the size of the shape is the extent of the axis
     */
    public DeviceMesh unflatten(String axis, Shape shape, String... newNames) {
        return derive("unflatten", new String[] {axis}, () -> {
            int at = AxisNames.find(names, axis).getFirst();
            if (shape.size() != shape().extent(at)) {
                throw new IllegalArgumentException(
                        "shape " + shape + " has size " + shape.size() + ", not " + shape().extent(at));
            }
            List<String> renamed = new ArrayList<>(names);
            renamed.remove(at);
            renamed.addAll(at, AxisNames.checked(List.of(newNames), shape));
            return new DeviceMesh(renamed, embedding.unflatten(at, shape));
        });
    }

    private <T> T derive(String operation, String[] axes, Supplier<T> result) {
        try {
            return result.get();
        } catch (IllegalArgumentException e) {
            throw Text.refusal(operation + " " + Text.abridge(List.of(axes)) + " of mesh " + Text.abridge(this), e);
        }
    }

    /** A rank's index in row-major order. */
    int placeOf(int rank) {
        int place = ranks.indexOf(rank);
        if (place < 0) {
            throw new IllegalArgumentException("rank " + rank + " is not in mesh " + Text.abridge(this));
        }
        return place;
    }

    int rankInPlace(int place) {
        return ranks.get(place);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DeviceMesh mesh
                && names.equals(mesh.names)
                && shape().equals(mesh.shape())
                && ranks.equals(mesh.ranks);
    }

    @Override
    public int hashCode() {
        return Objects.hash(names, shape(), ranks);
    }

    /** Returns the text that {@link #parse} reads. */
    @Override
    public String toString() {
        return IntStream.range(0, names.size())
                .mapToObj(axis -> names.get(axis) + "=" + shape().extent(axis))
                .collect(Collectors.joining(", ", "", ranks.isCounting() ? "" : " on " + Arrays.toString(ranks())));
    }
}
