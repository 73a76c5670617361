package dev.weft.memory.execution;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.AxisMap;
import dev.weft.views.index.IndexMap;
import dev.weft.views.index.Layers;
import dev.weft.views.index.Remapped;
import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Stage;
import dev.weft.views.index.Step;
import dev.weft.views.index.Strided;
import java.util.List;

/** Layouts whose masked positions read as 0: for an imaginary part, and for a leaf under a formula's own fill. */
public final class ZeroFills {
    private static final Number ZERO = 0L;

    private ZeroFills() {}

    /** The layers of {@code outer} on top of {@code inner}, with 0 for each of their fills. */
    public static Layout chain(Layout inner, Layers outer) {
        Layout chain = inner;
        for (Layout layer : outer.layers()) {
            chain = chain.view(layer instanceof Step step ? of(step) : new UserLayer(layer));
        }
        return chain;
    }

    private static Step of(Step step) {
        return step.masks() ? new BuiltInLayer(step) : step;
    }

    private static boolean hasFill(Stage stage) {
        return stage instanceof Remapped remapped && !remapped.map().fills().isEmpty();
    }

    /** Maps as another layer does, and keeps the default fill. */
    private interface Layer extends Layout {
        Layout original();

        @Override
        default Shape shape() {
            return original().shape();
        }

        @Override
        default Shape sourceShape() {
            return original().sourceShape();
        }

        @Override
        default void toSource(long[] position, long[] source) {
            original().toSource(position, source);
        }

        @Override
        default boolean isInBounds(long[] position) {
            return original().isInBounds(position);
        }

        @Override
        default boolean toSourceChecked(long[] position, long[] source) {
            return original().toSourceChecked(position, source);
        }
    }

    private record UserLayer(Layout original) implements Layer {
        @Override
        public long runLength(long[] position, int axis) {
            return original.runLength(position, axis);
        }

        @Override
        public boolean isOneToOne() {
            return original.isOneToOne();
        }

        @Override
        public String toString() {
            return original + ".withZeroFills()";
        }
    }

    private record BuiltInLayer(Step original) implements Layer, Step {
        @Override
        public void addTo(Simplifier simplifier) {
            IndexMap map = IndexMap.of(original);
            if (map.base() != 0) {
                simplifier.add(Strided.of(map.base(), new long[] {map.span()}, new long[] {1}));
            }
            for (Stage stage : map.stages().reversed()) {
                simplifier.add(
                        stage instanceof Remapped axis && hasFill(axis)
                                ? new Remapped(axis.outer(), new Axis(axis.map()), axis.sourceExtent(), axis.inner())
                                : stage);
            }
        }

        @Override
        public Aliasing aliasing() {
            return original.aliasing();
        }

        @Override
        public boolean masks() {
            return true;
        }

        @Override
        public boolean isLight() {
            return original.isLight();
        }

        @Override
        public String toString() {
            return original + ".withZeroFills()";
        }
    }

    private record Axis(AxisMap original) implements AxisMap {
        @Override
        public long extent() {
            return original.extent();
        }

        @Override
        public long apply(long index) {
            return original.apply(index);
        }

        @Override
        public long rangeStart(long index) {
            return original.rangeStart(index);
        }

        @Override
        public long rangeEnd(long index) {
            return original.rangeEnd(index);
        }

        @Override
        public long period() {
            return original.period();
        }

        @Override
        public long entries() {
            return original.entries();
        }

        @Override
        public Number fillAt(long index) {
            return ZERO;
        }

        @Override
        public List<Number> fills() {
            return List.of(ZERO);
        }
    }
}
