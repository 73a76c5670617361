package dev.weft.views.inference;

import dev.weft.views.Shape;
import dev.weft.views.inference.BufferLayout.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A small random system whose constraints the {@link Offsets} oracle judges, and a brute force over it. */
final class RandomSystem {
    private static final Shape SHAPE = Shape.of(4, 2, 4);
    private static final List<BufferLayout> LAYOUTS = BufferLayout.usual(SHAPE, 2);
    private static final long FAILS = -1;

    /** The oracle is slow, and all systems ask it the same few questions. */
    private static final Map<Question, Optional<Value>> VALUES = new ConcurrentHashMap<>();

    private final Random random;
    private final List<Variable> variables = new ArrayList<>();
    private final Map<Constraint, Judge> judges = new LinkedHashMap<>();

    private interface Judge {
        long cost(Map<Variable, BufferLayout> choice);
    }

    private interface Meaning {
        long cost(Value first, Value last);
    }

    /** Which copies have a vector kernel is tested against the planner, so that one question goes to the layout. */
    private record Value(Offsets offsets, BufferLayout layout) {}

    private record Question(BufferLayout root, List<Derivation> operations) {}

    private RandomSystem(Random random, int count, int candidates, List<BufferLayout> layouts) {
        this.random = random;
        // The variables share most of their candidates, and the last layout is always on offer.
        List<BufferLayout> pool = some(layouts.subList(0, layouts.size() - 1), candidates + 1);
        pool.add(layouts.getLast());
        for (int k = 0; k < count; k++) {
            variables.add(Variable.among("v" + k, some(pool, candidates)));
        }
    }

    /** Every kind of expression and constraint. */
    static RandomSystem mixed(Random random) {
        RandomSystem system = new RandomSystem(random, random.nextInt(1, 5), 5, LAYOUTS);
        for (int count = random.nextInt(1, 9); count > 0; count--) {
            system.addAny();
        }
        return system;
    }

    /** A constraint between each two variables. */
    static RandomSystem dense(Random random) {
        RandomSystem system = new RandomSystem(random, random.nextInt(4, 6), 4, LAYOUTS);
        for (Variable from : system.variables) {
            for (Variable to : system.variables.subList(0, system.variables.indexOf(from))) {
                int axis = random.nextInt(3);
                if (random.nextInt(4) == 0) {
                    system.addEqual(
                            system.viewOf(from).reduce(axis), Term.of(to).reduce(axis));
                } else {
                    system.addRelayout(system.viewOf(from), Term.of(to), random.nextBoolean() ? 16 : 8);
                }
            }
        }
        return system;
    }

    /** Equalities that keep or swap the order of two axes. An odd cycle of swaps is a conflict that no link shows. */
    static RandomSystem twisted(Random random) {
        RandomSystem system = new RandomSystem(
                random, random.nextInt(4, 6), 4, BufferLayout.usual(SHAPE).subList(0, 6));
        for (Variable from : system.variables) {
            for (Variable to : system.variables.subList(0, system.variables.indexOf(from))) {
                Term order = Term.of(from).reduce(1);
                switch (random.nextInt(4)) {
                    case 0 -> system.addEqual(order, Term.of(to).reduce(1));
                    case 1 -> system.addEqual(order.permute(1, 0), Term.of(to).reduce(1));
                    default -> system.addRelayout(Term.of(from), Term.of(to), 16);
                }
            }
        }
        return system;
    }

    List<Constraint> constraints() {
        return List.copyOf(judges.keySet());
    }

    /** Each assignment to the variables of these constraints that satisfies them, with its cost. */
    Map<Map<Variable, BufferLayout>, Long> solutions(List<Constraint> constraints) {
        List<Variable> named =
                constraints.stream().flatMap(Constraint::variables).distinct().toList();
        Map<Map<Variable, BufferLayout>, Long> solutions = new HashMap<>();
        enumerate(named, new HashMap<>(), constraints.stream().map(judges::get).toList(), solutions);
        return solutions;
    }

    private static void enumerate(
            List<Variable> open,
            Map<Variable, BufferLayout> choice,
            List<Judge> all,
            Map<Map<Variable, BufferLayout>, Long> solutions) {
        if (!open.isEmpty()) {
            for (BufferLayout candidate : open.getFirst().candidates()) {
                choice.put(open.getFirst(), candidate);
                enumerate(open.subList(1, open.size()), choice, all, solutions);
            }
            return;
        }
        long total = 0;
        for (Judge judge : all) {
            long cost = judge.cost(choice);
            if (cost == FAILS) {
                return;
            }
            total += cost;
        }
        solutions.put(new HashMap<>(choice), total);
    }

    private void addAny() {
        Term term = viewOf(pick(variables));
        Term other = viewOf(random.nextInt(4) == 0 ? pick(LAYOUTS) : pick(variables));
        Expression layout = term.expression();
        int axis = random.nextInt(3);
        Kind kind = pick(List.of(Kind.values()));
        long[] extents = random.longs(3, 0, 7).toArray();
        switch (random.nextInt(9)) {
            case 0 -> addEqual(term, other);
            case 1 -> addEqual(term.reduce(axis), other.reduce(axis));
            case 2 ->
                add(
                        Constraint.transferable(layout, axis, 2),
                        term,
                        term,
                        (value, _) -> freeIf(value.offsets.isTransferable(axis, 2)));
            case 3 ->
                add(Constraint.notOfKind(layout, kind), term, term, (value, _) -> freeIf(value.offsets.kind() != kind));
            case 4 ->
                add(
                        Constraint.divides(layout, extents),
                        term,
                        term,
                        (value, _) ->
                                freeIf(IntStream.range(0, 3).allMatch(k -> extents[k] % value.offsets.block(k) == 0)));
            case 5 -> addRelayout(other.reduce(0).broadcast(4, 2, 4), term, 8);
            default -> addRelayout(term, other, 4 << random.nextInt(3));
        }
    }

    private void addEqual(Term left, Term right) {
        add(
                Constraint.equal(left.expression(), right.expression()),
                left,
                right,
                (one, other) -> freeIf(one.offsets.equals(other.offsets)));
    }

    private void addRelayout(Term source, Term target, int bytes) {
        add(Constraint.relayout(source.expression(), target.expression(), bytes), source, target, (from, to) -> {
            if (from.offsets.equals(to.offsets)) {
                return 0;
            }
            return VectorCopy.exists(from.layout.map(), to.layout.map(), bytes)
                    ? bytes * (from.offsets.stored() + to.offsets.stored())
                    : FAILS;
        });
    }

    private void add(Constraint constraint, Term first, Term last, Meaning meaning) {
        Function<Map<Variable, BufferLayout>, BufferLayout> one = rootOf(first);
        Function<Map<Variable, BufferLayout>, BufferLayout> other = rootOf(last);
        Map<List<BufferLayout>, Long> known = new HashMap<>();
        judges.put(
                constraint,
                choice -> known.computeIfAbsent(
                        List.of(one.apply(choice), other.apply(choice)),
                        roots -> value(first, roots.getFirst())
                                .flatMap(left -> value(last, roots.getLast()).map(right -> meaning.cost(left, right)))
                                .orElse(FAILS)));
    }

    private static Function<Map<Variable, BufferLayout>, BufferLayout> rootOf(Term term) {
        Expression root = Derived.rootOf(term.expression());
        return choice -> root instanceof BufferLayout constant ? constant : Objects.requireNonNull(choice.get(root));
    }

    private static Optional<Value> value(Term term, BufferLayout root) {
        return VALUES.computeIfAbsent(
                new Question(root, Derived.operationsOf(term.expression())),
                _ -> term.oracle()
                        .apply(Offsets.of(root))
                        .map(offsets ->
                                new Value(offsets, Objects.requireNonNull(Derived.valueOf(term.expression(), root)))));
    }

    /** A view that has the shape of its root. */
    private Term viewOf(Expression root) {
        return switch (random.nextInt(6)) {
            case 0 -> Term.of(root).permute(2, 1, 0);
            case 1 -> Term.of(root).reshape(8, 4).permute(1, 0).reshape(4, 2, 4);
            default -> Term.of(root);
        };
    }

    private static long freeIf(boolean holds) {
        return holds ? 0 : FAILS;
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    private <T> List<T> some(List<T> items, int count) {
        List<T> shuffled = new ArrayList<>(items);
        Collections.shuffle(shuffled, random);
        return new ArrayList<>(shuffled.subList(0, count));
    }
}
