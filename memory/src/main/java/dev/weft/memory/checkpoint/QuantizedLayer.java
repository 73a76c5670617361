package dev.weft.memory.checkpoint;

import dev.weft.memory.file.SafetensorsEntry;
import dev.weft.memory.machine.Quotes;
import dev.weft.views.Shape;
import dev.weft.views.mesh.Placement;
import dev.weft.views.mesh.Sharding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A weight that is stored as codes with scales, zero points and the like. Rules see it as the plain weight that it
 * stands for, and all of its tensors are split in step.
 *
 * @param plain the name and the shape of that weight, which are {@code X.weight} and outputs by inputs for a packed one
 * @param codes the tensor of the codes
 * @param followers the other tensors
 * @param ratios by a tensor's name, how each axis of the plain weight lies in it
 */
record QuantizedLayer(
        SafetensorsEntry plain,
        SafetensorsEntry codes,
        List<SafetensorsEntry> followers,
        Map<String, List<AxisRatio>> ratios) {

    /** Whether it is known how a tensor lies along all the axes of the plain weight that a sharding splits. */
    boolean canFollow(SafetensorsEntry tensor, Sharding weight) {
        return IntStream.range(0, weight.placements().size())
                .noneMatch(meshAxis -> ratioAlong(tensor, weight, meshAxis).equals(AxisRatio.UNKNOWN));
    }

    /** Splits one of the layer's tensors as the plain weight is. It refuses to cut a block, or to guess at a layout. */
    Weight follow(SafetensorsEntry tensor, Sharding weight) {
        if (tensor.equals(plain)) {
            return new Weight(tensor, weight);
        }
        if (!canFollow(tensor, weight)) {
            throw unknown(tensor);
        }
        List<AxisRatio> along = IntStream.range(0, weight.placements().size())
                .mapToObj(meshAxis -> ratioAlong(tensor, weight, meshAxis))
                .toList();
        Weight whole = new Weight(plain, weight);
        try {
            Weight followed = new Weight(tensor, scaled(weight, plain.shape(), along));
            if (weight.placements().equals(followed.sharding().placements())
                    && tensor.shape().equals(plain.shape())) {
                return followed;
            }
            for (int rank = 0; rank < weight.mesh().size(); rank++) {
                requireSameBlocks(whole, followed, rank);
            }
            return followed;
        } catch (IllegalArgumentException e) {
            String blocks = along.stream()
                    .filter(ratio -> ratio.weightStep() > 1)
                    .map(ratio -> Long.toString(ratio.weightStep()))
                    .distinct()
                    .collect(Collectors.joining(" by "));
            throw new IllegalArgumentException(
                    "tensor " + Quotes.quote(tensor.name()) + " holds blocks of " + (blocks.isEmpty() ? "1" : blocks)
                            + " weights, and the split of " + plain.shape() + " as " + weight + " would cut one",
                    e);
        }
    }

    IllegalArgumentException unknown(SafetensorsEntry tensor) {
        return new IllegalArgumentException("tensor " + Quotes.quote(tensor.name()) + " of " + tensor.info()
                + " cannot follow the split of " + Quotes.quote(plain.name()) + ", since its layout or the size of its"
                + " blocks is unknown; supply config.json, replicate the layer, or give the tensor a rule of its own");
    }

    /** The sharding of the plain weight that a sharding of the codes amounts to, if their layout is known. */
    Optional<Sharding> plainShardingOf(Weight stored) {
        List<AxisRatio> own = Objects.requireNonNull(ratios.get(codes.name()));
        List<AxisRatio> back = new ArrayList<>();
        for (Placement placement : stored.sharding().placements()) {
            if (placement.axis().isEmpty()) {
                back.add(AxisRatio.CONSTANT);
                continue;
            }
            int storedAxis =
                    Math.floorMod(placement.axis().getAsInt(), codes.shape().rank());
            OptionalInt axis = IntStream.range(0, own.size())
                    .filter(each -> own.get(each).axis() == storedAxis)
                    .findFirst();
            if (axis.isEmpty()) {
                return Optional.empty();
            }
            back.add(own.get(axis.getAsInt()).inverse(axis.getAsInt()));
        }
        return Optional.of(scaled(stored.sharding(), codes.shape(), back));
    }

    private AxisRatio ratioAlong(SafetensorsEntry tensor, Sharding weight, int meshAxis) {
        OptionalInt axis = weight.placements().get(meshAxis).axis();
        return axis.isEmpty() || weight.mesh().shape().extent(meshAxis) == 1
                ? AxisRatio.CONSTANT
                : Objects.requireNonNull(ratios.get(tensor.name()))
                        .get(Math.floorMod(axis.getAsInt(), plain.shape().rank()));
    }

    private static Sharding scaled(Sharding sharding, Shape shape, List<AxisRatio> alongMesh) {
        return Sharding.of(
                sharding.mesh(),
                IntStream.range(0, alongMesh.size())
                        .mapToObj(meshAxis -> alongMesh.get(meshAxis).equals(AxisRatio.CONSTANT)
                                ? Placement.replicate()
                                : alongMesh
                                        .get(meshAxis)
                                        .follow(sharding.placements().get(meshAxis), shape))
                        .toList());
    }

    /** A scaled placement rounds its parts by itself, so only their boundaries prove that it follows. */
    private void requireSameBlocks(Weight whole, Weight followed, int rank) {
        List<AxisRatio> own = Objects.requireNonNull(ratios.get(followed.name()));
        for (int axis = 0; axis < own.size(); axis++) {
            AxisRatio ratio = own.get(axis);
            if (ratio.axis() < 0) {
                continue;
            }
            long extent = plain.shape().extent(axis);
            long[] wanted = whole.boundariesAt(rank, axis);
            long[] found = followed.boundariesAt(rank, ratio.axis());
            if (wanted.length != found.length
                    || !IntStream.range(0, found.length).allMatch(k -> ratio.matches(found[k], wanted[k], extent))) {
                throw new IllegalArgumentException("the blocks of rank " + rank + " differ");
            }
        }
    }
}
