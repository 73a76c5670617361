package dev.weft.bench.pipeline;

import static dev.weft.bench.pipeline.Filters.CHANNELS;
import static dev.weft.bench.pipeline.Filters.COLOURS;
import static dev.weft.bench.pipeline.Planes.LANES;
import static dev.weft.views.inference.BufferLayout.Kind.PLAIN;
import static dev.weft.views.inference.BufferLayout.Kind.SPLAT;
import static dev.weft.views.inference.BufferLayout.Kind.TILED;
import static dev.weft.views.inference.Constraint.divides;
import static dev.weft.views.inference.Constraint.equal;
import static dev.weft.views.inference.Constraint.notOfKind;
import static dev.weft.views.inference.Constraint.relayout;
import static dev.weft.views.inference.Constraint.transferable;

import dev.weft.memory.CopyPlan;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import dev.weft.views.inference.BufferLayout;
import dev.weft.views.inference.Constraint;
import dev.weft.views.inference.ConstraintSystem;
import dev.weft.views.inference.Outcome;
import dev.weft.views.inference.Variable;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Halves a uint8 image, mixes its colours into 32 channels, smooths each row, and pools 2×2 blocks into a planar output.
 *
 * <p>Each stage says what it needs of the layouts that it reads and writes. A buffer lies between each two, with a
 * relayout on either side. Where the solution makes those layouts equal, no copy is made.
 */
public final class Pipeline implements Runnable {
    private static final float TOLERANCE = 1e-4f;

    /** The rivals. All compute the same output. */
    public enum Form {
        /** Channel-blocked stages, and buffers of any layout. */
        INFERRED,
        /** The same stages, and row-major buffers. */
        ROW_MAJOR,
        /** Stages that were written for row-major buffers, and so need no copy. */
        PLANAR_STAGES
    }

    private record Stage(Variable in, Variable out, BiConsumer<Planes, Planes> loops) {}

    private final Arena arena;
    private final Tensor image;
    private final Outcome.Solved solution;
    private final List<Runnable> steps = new ArrayList<>();
    private final Tensor output;

    /** The image is {@code [H, W, 3]}, with a multiple of 8 rows and of 64 columns. */
    public Pipeline(Form form, Tensor image, Arena arena) {
        this.arena = arena;
        this.image = image;
        Tensor halved = image.slice("::2, ::2").permute(2, 0, 1);
        long rows = halved.shape().extent(1);
        long columns = halved.shape().extent(2);
        Shape features = Shape.of(CHANNELS, rows, columns);
        boolean planar = form == Form.PLANAR_STAGES;
        List<Stage> stages = List.of(
                stage("mix", halved.shape(), features, planar ? PlanarStages::mix : BlockedStages::mix),
                stage("smooth", features, features, planar ? PlanarStages::smooth : BlockedStages::smooth),
                stage(
                        "pool",
                        features,
                        Shape.of(CHANNELS, rows / 2, columns / 2),
                        planar ? PlanarStages::pool : BlockedStages::pool));
        List<Variable> buffers = stages.stream()
                .map(stage -> Variable.of("after " + stage.out, stage.out.shape()))
                .toList();
        solution = system(form, stages, buffers).solve().orElseThrow();

        // The resize is a cast of a view, which writes any layout.
        Tensor resized = allocate(stages.getFirst().in);
        steps.add(() -> halved.castTo(resized));
        Tensor current = resized;
        Variable held = stages.getFirst().in;
        for (int k = 0; k < stages.size(); k++) {
            Stage stage = stages.get(k);
            Planes in = Planes.of(relaid(current, held, stage.in));
            Planes out = Planes.of(allocate(stage.out));
            steps.add(() -> stage.loops.accept(in, out));
            held = buffers.get(k);
            current = relaid(out.tensor(), stage.out, held);
        }
        output = current;
    }

    private static Stage stage(String name, Shape in, Shape out, BiConsumer<Planes, Planes> loops) {
        return new Stage(Variable.of(name + ".in", in), Variable.of(name + ".out", out), loops);
    }

    private static ConstraintSystem system(Form form, List<Stage> stages, List<Variable> buffers) {
        Function<Variable, List<Constraint>> needs =
                form == Form.PLANAR_STAGES ? Pipeline::rowMajor : Pipeline::blocked;
        List<Constraint> constraints = new ArrayList<>();
        for (int k = 0; k < stages.size(); k++) {
            Stage stage = stages.get(k);
            if (k > 0) {
                constraints.add(relayout(buffers.get(k - 1), stage.in, Float.BYTES));
            }
            constraints.addAll(needs.apply(stage.in));
            constraints.addAll(needs.apply(stage.out));
            constraints.add(relayout(stage.out, buffers.get(k), Float.BYTES));
            if (form != Form.INFERRED || k == stages.size() - 1) {
                constraints.addAll(rowMajor(buffers.get(k)));
            }
        }
        return ConstraintSystem.of(constraints);
    }

    /** A vector of channels for each pixel, and the pixels of a row next to each other. Colours are read singly. */
    private static List<Constraint> blocked(Variable layout) {
        if (layout.shape().extent(0) == COLOURS) {
            return List.of(notOfKind(layout, SPLAT), notOfKind(layout, TILED));
        }
        return List.of(
                transferable(layout, 0, LANES),
                divides(layout, LANES, 1, 1),
                notOfKind(layout, PLAIN),
                equal(layout.reduce(0), BufferLayout.rowMajor(layout.shape()).reduce(0)));
    }

    private static List<Constraint> rowMajor(Variable layout) {
        return List.of(equal(layout, BufferLayout.rowMajor(layout.shape())));
    }

    private Tensor allocate(Variable variable) {
        BufferLayout layout = solution.get(variable);
        return Tensor.allocate(arena, DType.FLOAT32, layout.storageSize()).view(layout.asLayout());
    }

    private Tensor relaid(Tensor source, Variable from, Variable to) {
        if (solution.get(from).equals(solution.get(to))) {
            return source;
        }
        Tensor target = allocate(to);
        CopyPlan plan = CopyPlan.of(source, target);
        steps.add(() -> plan.run(source, target));
        return target;
    }

    public Outcome.Solved solution() {
        return solution;
    }

    @Override
    public void run() {
        steps.forEach(Runnable::run);
    }

    /** Runs once, and throws {@link IllegalStateException} unless all of the output is right. */
    public void check() {
        output.fill(Float.NaN);
        run();
        float[] expected = Filters.expected(image);
        float[] actual = output.toFloatArray();
        for (int k = 0; k < expected.length; k++) {
            if (!(Math.abs(actual[k] - expected[k]) <= TOLERANCE)) {
                throw new IllegalStateException(
                        "the pipeline's output " + k + " is " + actual[k] + ", not " + expected[k]);
            }
        }
    }
}
