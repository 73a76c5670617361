package dev.weft.memory;

import static dev.weft.memory.PlainFormula.TYPES;
import static dev.weft.memory.PlainFormula.assertSameValues;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.machine.Settings;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Formulas against their plain evaluation, on every tier. The property {@code weft.rounds} multiplies the seeds. */
class FormulaPropertyTest {
    private static final List<Settings> TIERS = TestSettings.tiers();

    /** No vector kernel runs there, so it is quick. */
    private static final Settings LAST = TIERS.getLast();

    private final FormulaSamples formulas = new FormulaSamples(new Samples(1, Arena.ofAuto()));

    @Test
    void smallFormulas() {
        forSeeds(200, (samples, tier) -> check(samples, new FormulaSamples(samples).formula(400), tier));
    }

    @Test
    void formulasOfManyTiles() {
        forSeeds(16, (samples, _) -> check(samples, new FormulaSamples(samples).formula(30_000), LAST));
    }

    private static void check(Samples samples, PlainFormula plain, Settings tier) {
        DType dtype = samples.random().nextBoolean() ? plain.dtype() : samples.any(TYPES);
        Tensor target = new FormulaSamples(samples).target(dtype, plain.shape());
        check(plain, target, tier, Threads.upTo(samples.random().nextInt(1, 4)));
    }

    /** All memory that a copy of the plain values leaves alone must stay as it was. */
    private static void check(PlainFormula plain, Tensor target, Settings tier, Threads threads) {
        MemorySegment memory = target.segment();
        MemorySegment before = Arena.ofAuto().allocate(memory.byteSize()).copyFrom(memory);
        Tensor values = plain.cast(target.dtype()).values();
        TestSettings.at(0).run(() -> values.copyTo(target));
        Tensor expected = PlainFormula.of(target).values();
        MemorySegment after = Arena.ofAuto().allocate(memory.byteSize()).copyFrom(memory);
        memory.copyFrom(before);
        TestSettings.finelyCut(tier).run(() -> {
            plain.formula().castTo(target, threads);
            assertSameValues(
                    expected,
                    target,
                    () -> tier + "\n" + plain.formula() + "\n" + CopyPlan.of(plain.formula(), target));
        });
        TestSettings.at(0).run(() -> values.copyTo(target));
        assertEquals(-1, memory.mismatch(after), "a byte outside the target has changed");
    }

    @Test
    void aTargetThatIsALeafOrOverlapsOne() {
        forSeeds(100, (samples, tier) -> {
            Shape shape =
                    Shape.of(samples.random().nextInt(1, 5), samples.random().nextInt(2, 70));
            Tensor whole = new FormulaSamples(samples).target(samples.any(TYPES), shape);
            Tensor leaf = whole.slice(":, 1:");
            Tensor target = samples.any(List.of(leaf, leaf, leaf, whole.slice(":, :-1"), leaf.flip()));
            Tensor other = samples.any(List.of(leaf, leaf.slice(":1"), leaf.slice(":, :1"), whole.slice(":, :-1")));
            PlainFormula x = PlainFormula.of(leaf);
            PlainFormula plain = x.binary("multiply", PlainFormula.of(other)).binary("add", x);
            check(plain, target, tier, Threads.upTo(2));
        });
    }

    @Test
    void pixelsBecomePlanes() {
        forSeeds(24, (samples, tier) -> {
            Shape shape = Shape.of(
                    samples.random().nextInt(1, 9),
                    samples.random().nextInt(14, 90),
                    samples.random().nextInt(2, 6));
            Tensor pixels = PlainFormula.tensorOf(
                    DType.UINT8,
                    shape,
                    samples.random().longs(shape.size(), 0, 256).toArray());
            Tensor planes = samples.any(List.of(pixels, pixels.flip(2), pixels.slice(":, 1:, 1:")))
                    .permute(2, 0, 1);
            DType dtype = samples.any(List.of(DType.UINT8, DType.FLOAT32, DType.FLOAT64));
            PlainFormula x = PlainFormula.of(planes).cast(dtype);
            check(x.binary("multiply", x), Tensor.allocate(Arena.ofAuto(), dtype, planes.shape()), tier, Threads.one());
        });
    }

    @Test
    void manyShortRowsShareARepeatedOne() {
        forSeeds(16, (samples, tier) -> {
            Shape shape = Shape.of(
                    samples.random().nextInt(512, 700), samples.random().nextInt(2, 40));
            Tensor rows = PlainFormula.tensorOf(
                    DType.INT32,
                    shape,
                    samples.random().longs(shape.size(), 0, 999).toArray());
            Tensor leaf = samples.any(
                    List.of(rows, rows.transpose().copy(Arena.ofAuto()).transpose(), rows.flip(0)));
            PlainFormula plain = PlainFormula.of(leaf)
                    .binary("subtract", PlainFormula.of(rows.select(0, 5).copy(Arena.ofAuto())));
            check(plain, samples.any(List.of(leaf, rows.copy(Arena.ofAuto()))), tier, Threads.upTo(2));
        });
    }

    @Test
    void everyCast() {
        int turn = 0;
        for (DType from : TYPES) {
            PlainFormula x = row(from, 515);
            for (DType to : TYPES) {
                // A cast alone would run as a copy.
                PlainFormula cast = x.cast(to);
                checkInTurn(cast.binary("maximum", cast), turn++);
            }
            turn++;
        }
    }

    @Test
    void everyOperationOnEveryType() {
        for (DType dtype : TYPES) {
            PlainFormula x = row(dtype, 150);
            PlainFormula y = row(dtype, 150);
            int turn = TYPES.indexOf(dtype);
            for (String name : FormulaSamples.UNARY) {
                if (!FormulaSamples.isRefused(name, dtype, dtype)) {
                    checkInTurn(x.unary(name), turn++);
                }
            }
            for (String name : FormulaSamples.BINARY) {
                if (!FormulaSamples.isRefused(name, dtype, dtype)) {
                    checkInTurn(x.binary(name, y), turn++);
                }
            }
        }
    }

    @Test
    void comparisonsOfWideIntegersAreExact() {
        int turn = 0;
        for (DType wide : List.of(DType.INT64, DType.UINT64)) {
            PlainFormula x = row(wide, 300);
            for (DType other : List.of(DType.INT8, DType.INT64, DType.UINT64, DType.FLOAT32, DType.FLOAT64)) {
                PlainFormula near = PlainFormula.of(x.cast(other).values());
                for (String name : List.of("less", "less_equal", "greater", "greater_equal", "equal", "not_equal")) {
                    checkInTurn(turn % 5 == 0 ? near.binary(name, x) : x.binary(name, near), turn++);
                }
            }
        }
    }

    private PlainFormula row(DType dtype, int length) {
        long[] bits = IntStream.range(0, length)
                .mapToLong(_ -> formulas.element(dtype))
                .toArray();
        return PlainFormula.of(Samples.inArray(PlainFormula.tensorOf(dtype, Shape.of(length), bits)));
    }

    /** A vector kernel takes long to build, so each turn has one width. C is ready at once. */
    private static void checkInTurn(PlainFormula plain, int turn) {
        for (Settings tier : TIERS) {
            if (tier.vectorBits() == 0 || tier.equals(TIERS.get(turn % 3))) {
                Tensor result = tier.call(() -> plain.formula().copy(Arena.ofAuto()));
                assertSameValues(plain.values(), result, () -> tier + "\n" + plain.formula());
            }
        }
    }

    private static void forSeeds(int count, BiConsumer<Samples, Settings> check) {
        assertAll(IntStream.range(0, count * Integer.getInteger("weft.rounds", 1))
                .mapToObj(seed -> () -> {
                    try {
                        check.accept(new Samples(seed, Arena.ofAuto()), TIERS.get(seed % TIERS.size()));
                    } catch (RuntimeException | AssertionError e) {
                        throw new AssertionError("seed " + seed + ": " + e, e);
                    }
                }));
    }
}
