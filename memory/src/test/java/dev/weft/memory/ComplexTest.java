package dev.weft.memory;

import static dev.weft.memory.DType.COMPLEX128;
import static dev.weft.memory.DType.COMPLEX64;
import static dev.weft.memory.Oracles.assertRefused;
import static dev.weft.memory.Oracles.assertSameMemory;
import static dev.weft.memory.Oracles.eachPosition;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ComplexTest {
    private static final List<DType> COMPLEX = List.of(COMPLEX64, COMPLEX128);

    @AutoClose
    private final Arena arena = Arena.ofShared();

    private final Samples samples = new Samples(15, arena);

    @Test
    void thePartsOfAnyViewReadAsItsElementsDo() {
        for (int trial = 0; trial < 200; trial++) {
            Tensor numbers = Oracles.random(samples, samples.any(COMPLEX), samples.source(2000));
            Tensor real = numbers.real().copy(arena);
            Tensor imaginary = numbers.imaginary();
            Tensor copied = imaginary.copy(arena);
            eachPosition(numbers.shape(), position -> {
                assertEquals(numbers.getReal(position), real.getDouble(position));
                assertEquals(numbers.getImaginary(position), imaginary.getDouble(position));
                assertEquals(numbers.getImaginary(position), copied.getDouble(position));
            });
        }
    }

    @Test
    void writingBothPartsIsACopy() {
        for (int trial = 0; trial < 100; trial++) {
            Tensor source = Oracles.random(samples, samples.any(COMPLEX), samples.source(2000));
            Tensor target = Oracles.random(samples, source.dtype(), samples.target(source.shape()));
            Tensor expected = Oracles.twin(target);
            source.copyTo(expected);

            source.imaginary().copyTo(target.imaginary());
            source.real().copyTo(target.real());

            assertSameMemory(expected, target, source.layout());
        }
    }

    @Test
    void aFillHasNoImaginaryPart() {
        Tensor numbers = complex(1, 2, 3, 4).pad(0, 1, 0, 7);
        assertArrayEquals(new float[] {7, 1, 3}, numbers.real().toFloatArray());
        assertArrayEquals(
                new float[] {0, 2, 4, 9}, numbers.imaginary().pad(0, 0, 1, 9).toFloatArray());
        Tensor mirrored = numbers.view(new Samples.Mirrored(Shape.of(3)));
        assertArrayEquals(new float[] {0.5f, 1, 7}, mirrored.real().toFloatArray());
        assertArrayEquals(new float[] {0, 2, 0}, mirrored.imaginary().toFloatArray());
        assertEquals(0, numbers.narrow(0, 0, 0).imaginary().size());
    }

    @Test
    void aRealTensorIsItsOwnRealPart() {
        Tensor numbers = Tensor.wrap(new int[] {1, 2});
        assertSame(numbers, numbers.real());
        assertTrue(Tensor.wrap(new int[2]).contentEquals(numbers.imaginary()));
        assertTrue(numbers.imaginary().segment().isReadOnly());
    }

    @Test
    void aCastToComplexCastsEachPart() {
        for (int trial = 0; trial < 150; trial++) {
            Tensor source = Oracles.random(samples, samples.any(List.of(DType.values())), samples.source(2000));
            Tensor target = Oracles.random(samples, samples.any(COMPLEX), samples.target(source.shape()));
            Tensor expected = Oracles.twin(target);
            source.real().castTo(expected.real());
            source.imaginary().castTo(expected.imaginary());

            source.castTo(target, Threads.upTo(2));

            eachPosition(source.shape(), position -> {
                assertEquals(expected.getReal(position), target.getReal(position));
                assertEquals(expected.getImaginary(position), target.getImaginary(position));
            });
        }
    }

    @Test
    void aCastMayReadTheImaginaryPartsThatItClears() {
        Tensor numbers = complex(1, 2, 3, 4);
        numbers.imaginary().castTo(numbers);
        assertTrue(complex(2, 0, 4, 0).contentEquals(numbers));
    }

    @Test
    void sumsAnyViewOverAnyAxis() {
        for (int trial = 0; trial < 60; trial++) {
            Layout layout = samples.source(3000);
            Tensor numbers = Oracles.random(samples, samples.any(COMPLEX), layout);
            // Small whole numbers, whose sums are exact in any order.
            Tensor memory = Tensor.wrap(
                            numbers.segment(),
                            numbers.dtype(),
                            Shape.of(layout.sourceShape().size()))
                    .withOrder(numbers.order());
            eachPosition(memory.shape(), at -> memory.setComplex((int) at[0] % 7, 3 - (int) at[0] % 11, at));
            if (numbers.rank() == 0) {
                continue;
            }
            int axis = samples.random().nextInt(numbers.rank());
            Tensor expected = Tensor.allocate(
                    arena, numbers.dtype(), numbers.select(axis, 0).shape());
            for (long index = 0; index < numbers.extent(axis); index++) {
                Tensor terms = numbers.select(axis, index);
                eachPosition(
                        expected.shape(),
                        at -> expected.setComplex(
                                expected.getReal(at) + terms.getReal(at),
                                expected.getImaginary(at) + terms.getImaginary(at),
                                at));
            }
            assertTrue(expected.contentEquals(Reductions.sum(arena, numbers, axis)), layout::toString);
        }
    }

    @Test
    void sumsIntoAnyComplexTarget() {
        Tensor all = Reductions.sum(complex(1, 2, 3, 4));
        assertTrue(complex(4, 6).reshape().contentEquals(all));

        Tensor wide = Tensor.allocate(arena, COMPLEX128);
        Reductions.sum(complex(0x1p30f, 1, 1, 0x1p30f), new int[] {0}, wide);
        assertEquals(List.of(0x1p30 + 1, 0x1p30 + 1), List.of(wide.getReal(), wide.getImaginary()));
        Reductions.sum(Tensor.wrap(new int[] {2, 3}), new int[] {0}, wide);
        assertEquals(List.of(5.0, 0.0), List.of(wide.getReal(), wide.getImaginary()));
        assertEquals(0, Reductions.sum(Tensor.allocate(arena, COMPLEX128, 0)).getImaginary());
    }

    @Test
    void aSumMayPutItsRealPartOnAnImaginaryPartOfItsSource() {
        Tensor numbers = complex(1, 2, 3, 4);
        Tensor target = Tensor.wrap(numbers.segment().asSlice(Float.BYTES), COMPLEX64, Shape.of());
        Reductions.sum(numbers, new int[] {0}, target);
        assertTrue(complex(1, 4, 6, 4).contentEquals(numbers));
    }

    @Test
    void aSumRefusesToLoseItsImaginaryPart() {
        assertRefused(
                "sum of complex64[1] over axes [0]: the target is float32[1], and must have a complex type",
                () -> Reductions.sum(complex(1, 2), new int[] {0}, Tensor.wrap(new float[1])));
    }

    @Test
    void theImaginaryPartOfRealNumbersIsReadOnly() {
        assertRefused(
                "fill float32[3] with 1: the target is read-only",
                () -> Tensor.wrap(new float[3]).imaginary().fill(1));
    }

    private static Tensor complex(float... parts) {
        return Tensor.wrap(MemorySegment.ofArray(parts), COMPLEX64, Shape.of(parts.length / 2));
    }
}
