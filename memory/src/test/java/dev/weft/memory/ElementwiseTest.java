package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ElementwiseTest {
    private static final int HOT = 1 << 16;

    private final Arena arena = Arena.ofAuto();

    @Test
    void everyFormAgreesWithOneElementAtATimeOnRandomViews() {
        for (int seed = 0; seed < 64; seed++) {
            Samples samples = new Samples(seed, arena);
            Layout layout = samples.source(1500);
            DType dtype = List.of(DType.FLOAT32, DType.FLOAT64, DType.INT32, DType.INT64)
                    .get(seed / 2 % 4);
            Tensor x = Oracles.random(samples, DType.INT16, layout);
            Tensor y = Oracles.random(
                    samples, DType.INT8, Layout.rowMajor(Shape.of(layout.shape().extent(-1))));
            check(seed % 8, x, y, Oracles.random(samples, dtype, samples.target(layout.shape())));
        }
    }

    @Test
    void everyFormWorksOnEachMixOfArraysAndNativeMemory() {
        for (int form = 0; form < 8; form++) {
            Tensor x = array(form);
            Tensor y = array(form).flip();
            Tensor held = x.copy(arena);
            check(form, x, array(form), array(form));
            check(form, x.slice("5:"), y.slice("5:"), array(form).slice("5:"));
            check(form, x.slice("5:"), x.slice("5:"), array(form).slice("5:"));
            check(form, x.slice("1:"), x.slice(":-1"), array(form).slice("1:"));
            check(form, Tensor.wrap(x.segment().asReadOnly(), x.dtype(), x.shape()), x, array(form));
            check(form, held, x, x.copy(arena));
            check(form, held, held, held);
            check(form, held, x.copy(arena), held);
            check(form, x, x, x);
            check(form, x.flip(), x, x);
        }
    }

    private static Tensor array(int form) {
        Tensor values = Tensor.wrap(IntStream.range(-50, 50).toArray());
        return switch (form / 2) {
            case 0 -> Tensor.wrap(values.toFloatArray());
            case 1 -> Tensor.wrap(values.toDoubleArray());
            case 2 -> values;
            default -> Tensor.wrap(values.toLongArray());
        };
    }

    /** Even forms map, and odd ones zip. */
    private static void check(int form, Tensor x, Tensor y, Tensor target) {
        Tensor expected = Oracles.twin(target);
        Tensor spread = y.broadcast(x.shape());
        Oracles.eachPosition(
                x.shape(), at -> expected.setLong(3 * x.getLong(at) - (form % 2 == 0 ? 1 : spread.getLong(at)), at));
        switch (form) {
            case 0 -> Elementwise.mapFloat(x, target, a -> 3 * a - 1);
            case 1 -> Elementwise.zipFloat(x, y, target, (a, b) -> 3 * a - b);
            case 2 -> Elementwise.mapDouble(x, target, a -> 3 * a - 1);
            case 3 -> Elementwise.zipDouble(x, y, target, (a, b) -> 3 * a - b);
            case 4 -> Elementwise.mapInt(x, target, a -> 3 * a - 1);
            case 5 -> Elementwise.zipInt(x, y, target, (a, b) -> 3 * a - b);
            case 6 -> Elementwise.mapLong(x, target, a -> 3 * a - 1);
            default -> Elementwise.zipLong(x, y, target, (a, b) -> 3 * a - b);
        }
        Oracles.assertSameMemory(expected, target, "form " + form + " of " + x.layout());
    }

    @Test
    void anArrayOfAnotherTypeIsReadByItsBytes() {
        int[] bits = {Float.floatToRawIntBits(1.5f)};
        Tensor floats = Tensor.wrap(MemorySegment.ofArray(bits), DType.FLOAT32, Shape.of(1));
        Elementwise.mapFloat(floats, floats, x -> 2 * x);
        assertEquals(3, floats.getFloat(0));
    }

    @Test
    void threadsShareALargeMapAndASourceBroadcasts() {
        int[] results = new int[4 * HOT];
        Tensor row = Tensor.wrap(IntStream.range(0, 256).toArray());
        Elementwise.mapInt(row, Tensor.wrap(results, HOT / 64, 256), x -> -x, Threads.upTo(3));
        assertArrayEquals(
                IntStream.range(0, results.length).map(k -> -(k % 256)).toArray(), results);
    }

    @Test
    void eachHotLambdaGetsALoopOfItsOwn() {
        AtomicReference<Class<?>> first = new AtomicReference<>();
        AtomicReference<Class<?>> second = new AtomicReference<>();
        Tensor data = Tensor.wrap(IntStream.range(0, HOT).toArray());
        Elementwise.mapInt(data, data, x -> noteLoop(x, first));
        Elementwise.mapInt(data, data, x -> noteLoop(x, second));
        assertNotEquals(Objects.requireNonNull(first.get()), Objects.requireNonNull(second.get()));
    }

    private static int noteLoop(int x, AtomicReference<Class<?>> loop) {
        if (x == 0) {
            loop.set(StackWalker.getInstance(
                            Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_HIDDEN_FRAMES))
                    .walk(frames -> frames.filter(frame -> frame.getClassName().contains("MapTemplate"))
                            .findFirst())
                    .orElseThrow()
                    .getDeclaringClass());
        }
        return x;
    }

    @Test
    void aLoopDoesNotKeepItsFunctionsClassLoaded() throws ReflectiveOperationException, IOException {
        WeakReference<Class<?>> function = mapWithAHiddenClass();
        for (int attempt = 0; attempt < 5 && function.get() != null; attempt++) {
            System.gc();
        }
        assertNull(function.get());
    }

    private static WeakReference<Class<?>> mapWithAHiddenClass() throws ReflectiveOperationException, IOException {
        try (InputStream in =
                Objects.requireNonNull(Successor.class.getResourceAsStream("ElementwiseTest$Successor.class"))) {
            Class<?> hidden = MethodHandles.lookup()
                    .defineHiddenClass(in.readAllBytes(), true)
                    .lookupClass();
            Tensor data = Tensor.wrap(new int[HOT]);
            Elementwise.mapInt(data, data, (IntUnaryOperator)
                    hidden.getDeclaredConstructor().newInstance());
            assertEquals(1, data.getInt(HOT - 1));
            return new WeakReference<>(hidden);
        }
    }

    static final class Successor implements IntUnaryOperator {
        @Override
        public int applyAsInt(int operand) {
            return operand + 1;
        }
    }

    @Test
    void whatTheFunctionThrowsComesOut() {
        RuntimeException thrown = new ArithmeticException();
        Tensor data = Tensor.wrap(new double[4]);
        assertSame(
                thrown,
                assertThrows(
                        RuntimeException.class,
                        () -> Elementwise.mapDouble(data, data, _ -> {
                            throw thrown;
                        })));
    }

    @Test
    void aBroadcastPastTheLimitOfAShapeNamesTheOperands() {
        Tensor one = Tensor.wrap(new int[1]);
        Oracles.assertRefused(
                "zip int32[4294967296, 1] and int32[4294967296] to int32[1]: the size of shape [4294967296, 4294967296] is past the limit of 2^63 - 1",
                () -> Elementwise.zipInt(one.broadcast(1L << 32, 1), one.broadcast(1L << 32), one, Integer::sum));
    }

    @Test
    void aMisfitNamesTheOperands() {
        Tensor three = Tensor.wrap(new float[3]);
        Oracles.assertRefused(
                "zip float32[3] and float32[2] to float32[3]: the shapes do not broadcast: axis -1 has the extents 3 and 2",
                () -> Elementwise.zipFloat(three, three.slice(":2"), three, Float::sum));
        Oracles.assertRefused(
                "map complex64[3] to float32[3]: a real type would lose the imaginary parts; take real() or imaginary() first",
                () -> Elementwise.mapFloat(Tensor.allocate(arena, DType.COMPLEX64, 3), three, x -> x));
    }
}
