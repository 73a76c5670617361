package dev.weft.views.mesh;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import dev.weft.views.Viewable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a tensor is spread over a mesh: one placement for each of the mesh's axes.
 *
 * <p>Where several mesh axes split one axis of the tensor, each splits what the earlier ones left to a rank. Sections
 * always describe the whole tensor, so a later placement splits what is left of each of its sections.
 *
 * <p>A sharding <em>fits</em> a tensor that has every axis that the placements name, with extents that suit their
 * sections and units. On one axis of the tensor, each unit must also divide those before it, or it would be cut.
 * A placement {@linkplain Placement#withEvenParts with even parts} must come first there, and be able to make them.
 * One {@linkplain Placement#withRepeats with repeats} must be the only one.
 *
 * <p>Shardings are immutable values.
 */
public final class Sharding {
    private final DeviceMesh mesh;
    private final List<Placement> placements;

    private Sharding(DeviceMesh mesh, List<Placement> placements) {
        this.mesh = mesh;
        this.placements = placements;
        if (placements.size() != mesh.axisNames().size()) {
            throw new IllegalArgumentException("mesh " + Text.abridge(mesh) + " needs one placement for each of its "
                    + mesh.axisNames().size() + " axes, not " + Text.abridge(placements));
        }
    }

    /**
     * Returns the sharding with these placements.
     *
     * @throws IllegalArgumentException unless there is one for each axis of the mesh
     */
    public static Sharding of(DeviceMesh mesh, Placement... placements) {
        return new Sharding(mesh, List.of(placements));
    }

    /**
     * Returns the sharding with these placements.
     *
     * @throws IllegalArgumentException unless there is one for each axis of the mesh
     */
    public static Sharding of(DeviceMesh mesh, List<Placement> placements) {
        return new Sharding(mesh, List.copyOf(placements));
    }

    /**
     * Returns the sharding with the placements of a text such as {@code "replicate, shard(0)"}.
     *
     * @throws IllegalArgumentException unless the text has one {@linkplain Placement#parse placement} for each axis of
     *     the mesh, with commas between them
     */
    public static Sharding parse(DeviceMesh mesh, String placements) {
        return of(mesh, PlacementParser.parseAll(placements));
    }

    /** Returns the ranks that a tensor is spread over. */
    public DeviceMesh mesh() {
        return mesh;
    }

    /** Returns one placement for each axis of the mesh, in order. The list cannot be changed. */
    public List<Placement> placements() {
        return placements;
    }

    /**
     * Returns the shape of a rank's shard of a tensor. It may have extents of 0.
     *
     * @throws IllegalArgumentException if this does not fit the tensor, or the rank is not in the mesh
     */
    public Shape shardShape(Shape tensor, int rank) {
        int place = mesh.placeOf(rank);
        return Shape.of(splits(tensor).stream()
                .mapToLong(split -> split.heldAt(place).extent())
                .toArray());
    }

    /**
     * Returns a rank's shard as a view of the whole tensor, through which it can be read and written.
     *
     * @throws IllegalArgumentException if this does not fit the tensor, or the rank is not in the mesh
     */
    public <V> V shard(Viewable<V> tensor, int rank) {
        int place = mesh.placeOf(rank);
        List<Ranges> held = splits(tensor.shape()).stream()
                .map(split -> split.heldAt(place))
                .toList();
        Layout layout = Layout.identity(tensor.shape())
                .slice(held.stream().map(Sharding::sliceOf).toArray(Slice[]::new));
        for (int axis = 0; axis < held.size(); axis++) {
            if (held.get(axis).count() > 1) {
                layout = layout.view(Sectioned.of(layout.shape(), axis, held.get(axis)));
            }
        }
        return tensor.view(layout);
    }

    /** An axis of several ranges stays whole, for a step of its own. */
    private static Slice sliceOf(Ranges held) {
        return switch (held.count()) {
            case 0 -> Slice.until(0);
            case 1 -> Slice.range(held.start(0), held.end(0));
            default -> Slice.all();
        };
    }

    /** The cuts in each axis of a tensor. */
    List<AxisSplit> splits(Shape tensor) {
        List<List<Cut>> cuts =
                Stream.<List<Cut>>generate(ArrayList::new).limit(tensor.rank()).toList();
        int meshStride = mesh.size();
        try {
            for (int meshAxis = 0; meshAxis < placements.size(); meshAxis++) {
                Placement placement = placements.get(meshAxis);
                int ways = (int) mesh.shape().extent(meshAxis);
                meshStride /= ways;
                if (placement.axis().isPresent()) {
                    Cut cut = new Cut(placement, tensor, ways, meshStride);
                    append(cuts.get(Math.floorMod(placement.axis().getAsInt(), tensor.rank())), cut, placement);
                }
            }
        } catch (IllegalArgumentException e) {
            throw Text.refusal("shard " + tensor + " as " + Text.abridge(this), e);
        }
        List<AxisSplit> splits = new ArrayList<>();
        for (int axis = 0; axis < tensor.rank(); axis++) {
            splits.add(new AxisSplit(tensor.extent(axis), cuts.get(axis)));
        }
        return splits;
    }

    private static void append(List<Cut> cuts, Cut cut, Placement placement) {
        if (!cuts.isEmpty() && placement.hasEvenParts()) {
            throw new IllegalArgumentException("a placement with even parts must be the first that splits its axis");
        }
        if (!cuts.isEmpty() && cuts.getFirst().repeats()) {
            throw new IllegalArgumentException("a placement with repeats must be the only one that splits its axis");
        }
        if (!cuts.isEmpty() && cuts.getLast().unit() % cut.unit() != 0) {
            throw new IllegalArgumentException("units of " + cut.unit() + " would be cut, since an earlier placement"
                    + " splits the same axis in units of " + cuts.getLast().unit());
        }
        cuts.add(cut);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sharding that && mesh.equals(that.mesh) && placements.equals(that.placements);
    }

    @Override
    public int hashCode() {
        return 31 * mesh.hashCode() + placements.hashCode();
    }

    /** Returns the placements and the mesh, as in {@code [replicate, shard(0)] over dp=2, tp=4}. */
    @Override
    public String toString() {
        return placements.stream().map(Placement::toString).collect(Collectors.joining(", ", "[", "] over " + mesh));
    }
}
