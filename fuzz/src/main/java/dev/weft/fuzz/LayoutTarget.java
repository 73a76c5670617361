package dev.weft.fuzz;

import static dev.weft.fuzz.Checks.equal;
import static dev.weft.fuzz.Checks.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.memory.DType;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.algebra.IntTuple;
import dev.weft.views.algebra.NestedLayout;
import dev.weft.views.algebra.Tiler;
import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.Placement;
import dev.weft.views.mesh.Sharding;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** The texts of the algebra, of meshes and of element types. Every parser gets every input. */
final class LayoutTarget implements Target {
    private static final DeviceMesh LINE = DeviceMesh.parse("tp=3");
    private static final DeviceMesh GRID = DeviceMesh.parse("dp=2, tp=2");
    private static final Layout WEIGHT = Layout.identity(Shape.of(12, 7));

    private record Form<T>(Function<String, T> parser, Function<T, String> printer, Consumer<T> use) {
        boolean accepts(String text, Refusals refusals) {
            Optional<T> parsed = refusals.ofText(() -> parser.apply(text));
            parsed.ifPresent(value -> {
                T again = parser.apply(printer.apply(value));
                equal(value, again, "the value of the printed text");
                equal(value.hashCode(), again.hashCode(), "the hash of an equal value");
                use.accept(value);
            });
            return parsed.isPresent();
        }
    }

    private static final List<Form<?>> FORMS = List.of(
            new Form<>(IntTuple::parse, IntTuple::toString, tuple -> require(tuple.depth() <= 64, "depth 64")),
            new Form<>(NestedLayout::parse, NestedLayout::toString, LayoutTarget::use),
            new Form<>(NestedLayout::fromCutlass, NestedLayout::toCutlass, Checks::usable),
            new Form<>(Tiler::parse, Tiler::toString, _ -> {}),
            new Form<>(DeviceMesh::parse, DeviceMesh::toString, LayoutTarget::use),
            new Form<>(Placement::parse, Placement::toString, placement -> use(Sharding.of(LINE, placement))),
            new Form<>(
                    text -> Sharding.parse(GRID, text),
                    both -> both.placements().toString(),
                    LayoutTarget::use),
            new Form<>(DType::parse, DType::toString, _ -> {}));

    @Override
    public boolean accepts(byte[] input) {
        String text = new String(input, UTF_8);
        Refusals refusals = new Refusals(input);
        boolean accepted = false;
        for (Form<?> form : FORMS) {
            accepted |= form.accepts(text, refusals);
        }
        return accepted;
    }

    private static void use(NestedLayout layout) {
        Checks.usable(layout);
        equal(layout, Tiler.parse(layout.toString()), "a layout as a tiler");
        NestedLayout coalesced = layout.coalesce();
        for (long index : Checks.someIndices(layout.size())) {
            long offset = layout.extents().coordinateOf(index).innerProduct(layout.strides());
            equal(offset, layout.offsetAt(index), "the offset at an index");
            equal(offset, coalesced.offsetAt(index), "the offset once coalesced");
        }
        equal(layout.size() == 0 ? 0 : layout.offsetAt(layout.size() - 1) + 1, layout.cosize(), "the cosize");
    }

    private static void use(DeviceMesh mesh) {
        for (long[] position : Checks.somePositions(mesh.shape())) {
            equal(position, mesh.positionOf(mesh.rankAt(position)), "the position of a rank");
        }
    }

    private static void use(Sharding sharding) {
        int last = sharding.mesh().size() - 1;
        new Refusals(new byte[0])
                .ofText(() -> sharding.shardShape(WEIGHT.shape(), last))
                .ifPresent(shape -> {
                    Layout shard = sharding.shard(WEIGHT, last);
                    equal(shape, shard.shape(), "the shape of a shard");
                    Checks.usable(shard);
                });
    }
}
