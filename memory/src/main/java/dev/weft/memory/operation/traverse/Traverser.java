package dev.weft.memory.operation.traverse;

import dev.weft.memory.Threads;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.execution.Broadcasting;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Overlap;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.kernel.map.Cursor;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.Temporaries;
import dev.weft.memory.tile.Extents;
import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** A walk over some views together: its checks, its copies of what overlaps, and its threads. */
public final class Traverser {
    /** So many of the widest type still have runs of 128 elements if all are staged. */
    public static final int MOST_OPERANDS = 64;

    private final List<TraversalOperand> operands;
    private final Shape shape;

    /** Checks the operands. */
    public Traverser(Arguments arguments, List<TraversalOperand> operands) {
        this.operands = operands;
        this.shape = broadcast(arguments, operands);
        for (TraversalOperand operand : operands) {
            Operand view = operand.view();
            if ((operand.source() != null && Conversions.dropsImaginary(operand.dtype(), operand.type()))
                    || (operand.target() != null && Conversions.dropsImaginary(operand.type(), operand.dtype()))) {
                throw arguments.refuse(Conversions.DROPS_IMAGINARY);
            }
            if (operand.target() == null) {
                Arguments.requireAccessible(Objects.requireNonNull(operand.source()));
            } else if (fills(view.shape(), shape)) {
                arguments.requireWritable(view);
            } else {
                throw arguments.refuse("the target " + view.describe() + " would have to be broadcast to " + shape);
            }
        }
    }

    private static Shape broadcast(Arguments arguments, List<TraversalOperand> operands) {
        Shape common = operands.getFirst().view().shape();
        for (TraversalOperand operand : operands) {
            try {
                common = Broadcasting.of(common, operand.view().shape());
            } catch (IllegalArgumentException e) {
                throw arguments.refuse(String.valueOf(e.getMessage()));
            }
        }
        return common;
    }

    private static boolean fills(Shape own, Shape common) {
        for (int axis = -common.rank(); axis < 0; axis++) {
            if (Broadcasting.extentOf(own, axis) != common.extent(axis)) {
                return false;
            }
        }
        return true;
    }

    public Shape shape() {
        return shape;
    }

    public void run(Threads threads, Settings settings, Consumer<? super Cursor> body) {
        if (shape.size() == 0) {
            return;
        }
        try (Temporaries temporaries = new Temporaries(threads, settings)) {
            List<TraversalOperand> safe = new ArrayList<>(operands.size());
            for (TraversalOperand operand : operands) {
                Expression source = operand.source();
                safe.add(
                        source != null && isThreatened(source)
                                ? new TraversalOperand(
                                        Expression.of(temporaries.copyOf(source)), operand.target(), operand.type())
                                : operand);
            }
            if (threads.count() == 1 && isOneRun(safe)) {
                body.accept(wholeRun(safe));
            } else {
                walk(safe, workers(safe, threads, settings), settings, body);
            }
        }
    }

    /** Whether a target could change a source at another position than its own. */
    private boolean isThreatened(Expression source) {
        for (TraversalOperand operand : operands) {
            Operand target = operand.target();
            for (Operand leaf : source.leaves()) {
                if (target != null && Overlap.exists(target, leaf) && !Overlap.isExact(target, leaf)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Dense operands need no plan, whose making would show on small ones. */
    private boolean isOneRun(List<TraversalOperand> safe) {
        for (TraversalOperand operand : safe) {
            if (!operand.isUsableInPlace()
                    || !operand.view().isDense()
                    || operand.view().size() != shape.size()) {
                return false;
            }
        }
        return shape.size() <= TraversalPlan.LONGEST_RUN;
    }

    private Cursor wholeRun(List<TraversalOperand> dense) {
        Cursor cursor = new Cursor(dense.size());
        for (int k = 0; k < dense.size(); k++) {
            Operand view = dense.get(k).view();
            cursor.attach(k, view.segment(), dense.get(k).target() != null);
            cursor.offsets()[k] = view.base();
        }
        cursor.setCount((int) shape.size());
        return cursor;
    }

    private void walk(List<TraversalOperand> safe, Workers workers, Settings settings, Consumer<? super Cursor> body) {
        TraversalPlan plan = plan(safe, workers.parts(shape.size()));
        workers.share(plan.tiles().count(), (first, end) -> {
            try (RunFeeder feeder = new RunFeeder(plan, settings)) {
                for (long tile = first; tile < end; tile++) {
                    feeder.visit(plan.tiles().get(tile), body);
                }
            }
        });
    }

    private Workers workers(List<TraversalOperand> safe, Threads threads, Settings settings) {
        List<Operand> views = new ArrayList<>();
        int width = 0;
        for (TraversalOperand operand : safe) {
            views.add(operand.view());
            if (operand.source() != null) {
                views.addAll(operand.source().leaves());
            }
            width = Math.max(width, operand.type().byteSize());
        }
        long byteSize = Math.min(shape.size(), Long.MAX_VALUE / width) * width;
        Workers workers = Workers.of(threads, settings, byteSize, views.toArray(new Operand[0]));
        for (TraversalOperand operand : safe) {
            workers = operand.target() == null ? workers : workers.writing(operand.target());
        }
        return workers;
    }

    private TraversalPlan plan(List<TraversalOperand> safe, int parts) {
        List<TraversalOperand> spread = new ArrayList<>(safe);
        spread.replaceAll(operand -> operand.viewed(view -> view.spreadTo(shape)));
        return new TraversalPlan(spread, parts);
    }

    /** How the operands would be walked on one thread, if none overlapped. */
    public String explain() {
        if (shape.size() == 0) {
            return "nothing to visit";
        }
        TraversalPlan plan = plan(operands, 1);
        long[] tile = plan.tiles().get(0).extents();
        StringBuilder text = new StringBuilder("runs of up to " + Extents.size(tile, plan.runAxis(), tile.length)
                + " elements, in tiles of " + Arrays.toString(tile));
        for (int k = 0; k < operands.size(); k++) {
            text.append("\n  ").append(operands.get(k)).append(plan.isStaged(k) ? ": staged" : ": in place");
        }
        return text.toString();
    }
}
