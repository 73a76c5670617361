package dev.weft.memory.compute;

import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.indexed.Call;
import dev.weft.memory.indexed.Crew;
import dev.weft.memory.indexed.Operands;
import dev.weft.memory.indexed.Snapshots;
import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** A walk over some views together: its checks, its copies of what overlaps, and its threads. */
public final class Sweep {
    /** So many of the widest type still have runs of 128 elements if all are staged. */
    public static final int MOST_OPERANDS = 64;

    private final List<Operand> operands;
    private final Shape shape;

    /** Checks the operands. */
    public Sweep(Call call, List<Operand> operands) {
        this.operands = operands;
        this.shape = broadcast(call, operands);
        for (Operand operand : operands) {
            Tensor tensor = operand.tensor();
            if (operand.type() != tensor.dtype()
                    && (operand.type().isComplex() || tensor.dtype().isComplex())) {
                throw call.refuse("only real types can be cast");
            }
            if (operand.target() == null) {
                Checks.accessible(tensor);
            } else if (fills(tensor.shape(), shape)) {
                Checks.writable(call, tensor);
            } else {
                throw call.refuse("the target " + tensor.describe() + " would have to be broadcast to " + shape);
            }
        }
    }

    private static Shape broadcast(Call call, List<Operand> operands) {
        Shape common = operands.getFirst().tensor().shape();
        for (Operand operand : operands) {
            Shape own = operand.tensor().shape();
            if (own.equals(common)) {
                continue;
            }
            long[] extents = new long[Math.max(own.rank(), common.rank())];
            for (int axis = -extents.length; axis < 0; axis++) {
                long one = extentOf(common, axis);
                long other = extentOf(own, axis);
                if (one != other && one != 1 && other != 1) {
                    throw call.refuse(
                            "the shapes do not broadcast: axis " + axis + " has the extents " + one + " and " + other);
                }
                extents[extents.length + axis] = one == 1 ? other : one;
            }
            common = call.shape(extents);
        }
        return common;
    }

    /** The axis counts from the end. */
    private static long extentOf(Shape shape, int axis) {
        return axis < -shape.rank() ? 1 : shape.extent(axis);
    }

    private static boolean fills(Shape own, Shape common) {
        for (int axis = -common.rank(); axis < 0; axis++) {
            if (extentOf(own, axis) != common.extent(axis)) {
                return false;
            }
        }
        return true;
    }

    public Shape shape() {
        return shape;
    }

    public void run(Threads threads, Consumer<? super Cursor> body) {
        if (shape.size() > 0) {
            runFrom(0, operands, threads, body);
        }
    }

    /** Copies the sources that the targets from operand {@code next} on could change, and then walks. */
    private void runFrom(int next, List<Operand> current, Threads threads, Consumer<? super Cursor> body) {
        for (int k = next; k < current.size(); k++) {
            Tensor target = current.get(k).target();
            if (target != null && threatensAny(target, current)) {
                try (Snapshots snapshots = new Snapshots(target, threads)) {
                    List<Operand> safe = new ArrayList<>(current);
                    safe.replaceAll(operand -> operand.source() != null && threatens(target, operand.source())
                            ? new Operand(snapshots.of(operand.source()), operand.target(), operand.type())
                            : operand);
                    runFrom(k + 1, safe, threads, body);
                }
                return;
            }
        }
        if (threads.count() == 1 && isOneRun(current)) {
            body.accept(Cursor.whole(current, (int) shape.size()));
        } else {
            walk(current, threads, body);
        }
    }

    private static boolean threatensAny(Tensor target, List<Operand> operands) {
        for (Operand operand : operands) {
            if (operand.source() != null && threatens(target, operand.source())) {
                return true;
            }
        }
        return false;
    }

    private static boolean threatens(Tensor target, Tensor source) {
        return Checks.overlap(target, source) && !Checks.coincide(target, source);
    }

    /** Dense operands need no route, whose planning would show on small ones. */
    private boolean isOneRun(List<Operand> current) {
        for (Operand operand : current) {
            Tensor tensor = operand.tensor();
            if (!operand.needsNoConversion()
                    || !Operands.map(tensor).stages().isEmpty()
                    || tensor.shape().size() != shape.size()) {
                return false;
            }
        }
        return shape.size() <= Route.LONGEST_RUN;
    }

    private void walk(List<Operand> current, Threads threads, Consumer<? super Cursor> body) {
        Crew crew = crew(current, threads);
        Route route = route(current, crew.parts(shape.size()));
        long tiles = route.tiling().count();
        int parts = crew.parts(tiles);
        crew.run(parts, part -> {
            try (Walker walker = new Walker(route)) {
                for (long tile = Crew.first(tiles, part, parts); tile < Crew.first(tiles, part + 1, parts); tile++) {
                    walker.visit(route.tiling().tile(tile), body);
                }
            }
        });
    }

    private Crew crew(List<Operand> current, Threads threads) {
        List<Tensor> tensors = new ArrayList<>();
        int width = 0;
        for (Operand operand : current) {
            tensors.add(operand.tensor());
            if (operand.source() != null) {
                tensors.add(operand.source());
            }
            width = Math.max(width, operand.type().byteSize());
        }
        long byteSize = Math.min(shape.size(), Long.MAX_VALUE / width) * width;
        return Route.isOrdered(current)
                ? new Crew(threads, 1)
                : Crew.of(threads, Engine.current(), byteSize, tensors.toArray(Tensor[]::new));
    }

    private Route route(List<Operand> current, int parts) {
        List<Operand> spread = new ArrayList<>(current);
        spread.replaceAll(operand -> operand.viewed(view -> view.shape().equals(shape) ? view : view.broadcast(shape)));
        return new Route(spread, parts);
    }

    /** How the operands would be walked on one thread, if none overlapped. */
    public String explain() {
        if (shape.size() == 0) {
            return "nothing to visit";
        }
        Route route = route(operands, 1);
        long[] tile = route.tiling().tile(0).extents();
        StringBuilder text = new StringBuilder("runs of up to " + Axes.size(tile, route.runAxis(), tile.length)
                + " elements, in tiles of " + Arrays.toString(tile));
        for (int k = 0; k < operands.size(); k++) {
            text.append("\n  ").append(operands.get(k)).append(route.isStaged(k) ? ": staged" : ": in place");
        }
        return text.toString();
    }
}
