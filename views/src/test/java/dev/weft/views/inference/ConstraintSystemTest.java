package dev.weft.views.inference;

import static dev.weft.views.inference.BufferLayout.Kind.SPLAT;
import static dev.weft.views.inference.Constraint.divides;
import static dev.weft.views.inference.Constraint.equal;
import static dev.weft.views.inference.Constraint.notOfKind;
import static dev.weft.views.inference.Constraint.relayout;
import static dev.weft.views.inference.Constraint.transferable;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ConstraintSystemTest {
    private static final Shape SHAPE = Shape.of(32, 48, 64);
    private static final long COPY = 2 * SHAPE.size() * Float.BYTES;
    private static final BufferLayout PLANAR = BufferLayout.rowMajor(SHAPE);

    private final Variable x = Variable.of("x", SHAPE);
    private final Variable y = Variable.of("y", SHAPE);
    private final Variable z = Variable.of("z", SHAPE);

    @Test
    void joinsSystemsAndListsTheirUnknowns() {
        ConstraintSystem joined =
                ConstraintSystem.of(equal(y, x)).and(ConstraintSystem.of(equal(y, x), equal(z, PLANAR)));
        assertEquals(ConstraintSystem.of(equal(y, x), equal(z, PLANAR)), joined);
        assertEquals(List.of(y, x, z), joined.unknowns());
        assertEquals(List.of(y, x), joined.propagate().unknowns());
        assertEquals(new Outcomes.Solution(Map.of(x, PLANAR, y, PLANAR, z, PLANAR), 0), joined.solve());
        assertEquals(new Outcomes.Solution(Map.of(), 0), ConstraintSystem.of().solve(0));
    }

    @Test
    void propagatesThroughEqualitiesInBothDirections() {
        Variable flat = Variable.of("flat", Shape.of(48 * 64, 32));
        Variable sums = Variable.of("sums", Shape.of(32, 64));
        Propagation propagation = ConstraintSystem.of(
                        equal(sums, x.reduce(1)),
                        equal(x.permute(1, 2, 0).reshape(-1, 32), flat),
                        equal(flat, BufferLayout.tiled(flat.shape(), 48 * 64, 8)),
                        equal(x, y))
                .propagate();
        assertEquals(List.of(BufferLayout.tiled(SHAPE, 8, 1, 1)), propagation.candidates(x));
        assertEquals(List.of(BufferLayout.tiled(sums.shape(), 8, 1)), propagation.candidates(sums));
        assertEquals(List.of(), propagation.constraints());
    }

    @Test
    void spreadsNotASplatAlongRelayoutsAndNotAgainstThem() {
        Variable last = Variable.of("last", SHAPE);
        ConstraintSystem system =
                ConstraintSystem.of(relayout(z, last, 4), relayout(y, z, 4), relayout(x, y, 4), notOfKind(y, SPLAT));
        BufferLayout splat = BufferLayout.splat(SHAPE);
        assertTrue(system.propagate().candidates(x).contains(splat));
        assertFalse(system.propagate().candidates(last).contains(splat));
        assertTrue(
                system.and(ConstraintSystem.of(equal(last, splat))).propagate().isContradictory());
    }

    @Test
    void mergesDivisibilityByGcdAcrossEqualities() {
        Propagation propagation = ConstraintSystem.of(
                        divides(x, 24, 0, 0), equal(y, z), divides(x, 16, 12, 0), equal(x, y), divides(z, 0, 9, 0))
                .propagate();
        assertEquals(List.of(divides(x, 8, 3, 0), equal(y, z), equal(x, y)), propagation.constraints());
        assertTrue(propagation.candidates(y).contains(BufferLayout.tiled(SHAPE, 8, 1, 1)));
        assertFalse(propagation.candidates(y).contains(BufferLayout.tiled(SHAPE, 16, 1, 1)));
    }

    @Test
    void copiesWhereTheBufferIsSmallest() {
        Variable sums = Variable.of("sums", Shape.of(32, 64));
        Outcome.Solved solved = ConstraintSystem.of(
                        relayout(PLANAR, x, 4), relayout(x.reduce(1), sums, 4), transferable(sums, 0, 8))
                .solve()
                .orElseThrow();
        assertEquals(PLANAR, solved.get(x));
        assertEquals(2 * 32 * 64 * 4, solved.bytesMoved());
    }

    @Test
    void namesOnlyTheConstraintsInConflict() {
        Outcome outcome = ConstraintSystem.of(
                        transferable(x, 0, 8),
                        relayout(y, z, 4),
                        equal(x, y),
                        notOfKind(z, SPLAT),
                        transferable(y, -1, 8))
                .solve();
        assertEquals(
                """
                unsatisfiable: no choice among the variables' candidates meets all of
                  transferable(x, axis 0, 8 lanes)
                  equal(x, y)
                  transferable(y, axis 2, 8 lanes)""",
                assertThrows(NoSuchElementException.class, outcome::orElseThrow).getMessage());
    }

    @Test
    void findsAConflictThatOnlyACycleHas() {
        Shape square = Shape.of(8, 8);
        List<Variable> ring = buffers(3, square);
        List<Constraint> constraints = List.of(
                notOfKind(ring.get(0), SPLAT),
                equal(ring.get(0).transpose(), ring.get(1)),
                equal(ring.get(1).transpose(), ring.get(2)),
                equal(ring.get(2).transpose(), ring.get(0)));
        assertFalse(ConstraintSystem.of(constraints).propagate().isContradictory());
        assertEquals(
                new Outcomes.NoSolution(constraints),
                ConstraintSystem.of(constraints).solve());
    }

    @Test
    void solvesALongChainWhoseNeighboursConflict() {
        List<BufferLayout> orders = BufferLayout.usual(SHAPE);
        List<Variable> buffers = IntStream.range(0, 10_000)
                .mapToObj(k -> Variable.among("b" + k, orders))
                .toList();
        List<Constraint> constraints = chain(buffers);
        for (int k = 0; k < buffers.size(); k += 4) {
            constraints.add(transferable(buffers.get(k), k / 4 % 3, 8));
        }
        assertEquals(
                2499 * COPY,
                ConstraintSystem.of(constraints).solve().orElseThrow().bytesMoved());
    }

    @Test
    void solvesAChainWithSkipConnections() {
        List<Variable> buffers = buffers(101, SHAPE);
        List<Constraint> constraints = chain(buffers);
        for (int k = 0; k < 100; k += 4) {
            constraints.add(relayout(buffers.get(k), buffers.get(k + 4), 4));
            constraints.add(transferable(buffers.get(k + 2), 0, 8));
        }
        constraints.add(equal(buffers.getFirst(), PLANAR));
        // The first block is entered along two paths, and all later ones keep its layout.
        assertEquals(
                2 * COPY, ConstraintSystem.of(constraints).solve().orElseThrow().bytesMoved());
    }

    @Test
    void minimisesAConflictAsLongAsTheChainInAFewSearches() {
        List<Variable> buffers = buffers(1_000, SHAPE);
        List<Constraint> needed = chain(buffers);
        needed.add(500, notOfKind(buffers.getFirst(), SPLAT));
        needed.add(equal(buffers.getLast(), BufferLayout.splat(SHAPE)));
        List<Constraint> all = new ArrayList<>();
        for (int k = 0; k < buffers.size(); k++) {
            all.addAll(List.of(needed.get(k), divides(buffers.get(k), 8, 8, 8)));
        }
        all.add(needed.getLast());
        ConstraintSystem system = ConstraintSystem.of(all);
        // A search for each constraint would take billions of steps.
        assertEquals(new Outcomes.NoSolution(needed), system.solve(100_000_000));
        assertEquals(new Outcomes.BudgetSpent(2_000_000, all), system.solve(2_000_000));
    }

    @Test
    void aSearchPastItsBudgetIsNotUnsatisfiable() {
        List<Variable> buffers = buffers(30, SHAPE);
        List<Constraint> constraints = new ArrayList<>();
        for (int k = 0; k < buffers.size(); k++) {
            Variable buffer = buffers.get(k);
            buffers.subList(0, k).forEach(earlier -> constraints.add(relayout(earlier, buffer, 4)));
            constraints.add(transferable(buffer, k % 3, 4));
        }
        assertEquals(
                new Outcomes.BudgetSpent(20_000_000, List.of()),
                ConstraintSystem.of(constraints).solve(20_000_000));
    }

    @Test
    void aLongExpressionDoesNotOverflowTheStack() {
        Variable small = Variable.of("small", Shape.of(2, 3));
        Expression turned = small;
        for (int k = 0; k < 5_001; k++) {
            turned = turned.transpose();
        }
        Outcome outcome = ConstraintSystem.of(equal(turned, BufferLayout.rowMajor(Shape.of(3, 2))))
                .solve();
        assertEquals(
                BufferLayout.ordered(small.shape(), 1, 0), outcome.orElseThrow().get(small));
    }

    @Test
    void expressionsShareTheirBeginnings() {
        // With a copy of its steps in each, these would need 5 GB.
        List<Expression> all = Stream.<Expression>iterate(x, Expression::transpose)
                .limit(50_000)
                .toList();
        Expression last = all.getLast();
        assertEquals(last.transpose(), last.permute(2, 1, 0));
        assertNotEquals(last, last.transpose().transpose());
        assertEquals(x.reshape(-1, 64), x.reshape(Shape.of(32 * 48, 64)));
        assertEquals(x.broadcast(2, 32, 48, 64), x.broadcast(Shape.of(2, 32, 48, 64)));
        assertEquals("x", x.name());
    }

    @Test
    void variablesOfOneNameAreDistinct() {
        Variable namesake = Variable.of("x", SHAPE);
        ConstraintSystem system = ConstraintSystem.of(transferable(x, 0, 8));
        String cause = "no constraint names this x, but another variable of that name";
        assertRefused(cause, () -> system.solve().orElseThrow().get(namesake.transpose()));
        assertRefused(cause, () -> system.propagate().candidates(namesake));
        assertInstanceOf(
                Outcome.Solved.class,
                system.and(ConstraintSystem.of(transferable(namesake, 1, 8))).solve());
    }

    @Test
    void anUnevenReshapeSatisfiesNothing() {
        Expression uneven = BufferLayout.ordered(Shape.of(2, 3), 1, 0).reshape(3, 2);
        assertInstanceOf(
                Outcome.Unsatisfiable.class,
                ConstraintSystem.of(equal(uneven, uneven)).solve());
        assertRefused("unevenly", () -> new Outcomes.Solution(Map.of(), 0).get(uneven));
    }

    @Test
    void refusesBadInputByName() {
        assertRefused(
                "equal(x, y.permute(2, 1, 0)): the shapes [32, 48, 64] and [64, 48, 32] differ",
                () -> equal(x, y.transpose()));
        assertRefused("permute [0, 0, 1] of [32, 48, 64]: axis 0 is named twice", () -> x.permute(0, 0, 1));
        assertRefused("permute [] of [32, 48, 64]", x::permute);
        assertRefused("reduce [3] of [32, 48, 64]: axis 3 is outside rank 3", () -> x.reduce(3));
        assertRefused("reshape [7, -1]", () -> x.reshape(7, -1));
        assertRefused("broadcast [5]", () -> x.broadcast(5));
        assertRefused("bytes, not 3", () -> relayout(x, y, 3));
        assertRefused("bytes, not -2147483648", () -> relayout(x, y, Integer.MIN_VALUE));
        assertRefused("lane, not 0", () -> transferable(x, 0, 0));
        assertRefused("divides x of [32, 48, 64]: rank 3 needs as many extents, not 1", () -> divides(x, 8));
        assertRefused("negative", () -> divides(x, 8, -8, 8));
        assertRefused("5 is no positive divisor of axis 1", () -> BufferLayout.tiled(SHAPE, 1, 5, 1));
        assertRefused("block size 0", () -> BufferLayout.usual(SHAPE, 0));
        assertRefused("candidates, not 0", () -> Variable.among("v", List.of()));
        assertRefused("another shape", () -> Variable.among("v", List.of(PLANAR, BufferLayout.splat(Shape.of(2)))));
        assertRefused("budget -1", () -> ConstraintSystem.of().solve(-1));
        assertRefused(
                "no constraint names x",
                () -> ConstraintSystem.of().solve().orElseThrow().get(x));
        assertRefused(
                "no constraint names x", () -> ConstraintSystem.of().propagate().candidates(x));
    }

    @Test
    void refusesWhatIsPastALimit() {
        Shape manyAxes = Shape.of(2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
        assertRefused("limit of 5", () -> Variable.of("v", manyAxes));
        assertRefused("limit of 4096", () -> BufferLayout.usual(manyAxes));
        List<Variable> huge = buffers(6, Shape.of(1L << 28, 1L << 29));
        assertRefused("limit of 2^62", () -> relayout(huge.get(0), huge.get(1), 16));
        assertRefused("limit of 2^62", () -> ConstraintSystem.of(chain(huge)).solve());
    }

    private static List<Variable> buffers(int count, Shape shape) {
        return IntStream.range(0, count)
                .mapToObj(k -> Variable.of("b" + k, shape))
                .toList();
    }

    private static List<Constraint> chain(List<Variable> buffers) {
        List<Constraint> constraints = new ArrayList<>();
        for (int k = 1; k < buffers.size(); k++) {
            constraints.add(relayout(buffers.get(k - 1), buffers.get(k), Float.BYTES));
        }
        return constraints;
    }

    private static void assertRefused(String part, Executable call) {
        String message = String.valueOf(
                assertThrows(IllegalArgumentException.class, call).getMessage());
        assertTrue(message.contains(part), message);
    }
}
