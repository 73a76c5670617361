package dev.weft.memory;

import dev.weft.memory.operation.traverse.LambdaMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/**
 * Applies a function at each position: {@code map} to one source, and {@code zip} to two. Each is a {@link Traversal},
 * and these rules hold for every method:
 *
 * <ul>
 *   <li>The method's name gives the type that the function computes in. Operands of any other real type are {@linkplain
 *       Tensor#castTo(Tensor, Threads) cast} to it and from it.
 *   <li>The sources broadcast to the target's shape, and may have more leading axes if those have extent 1. The target may
 *       be one of them, or overlap them in any other way: the result is as if they were read first.
 *   <li>The function is called once for each position, masked ones too, in no fixed order, and on several threads at once
 *       if they are allowed. If it throws, part of the target may have been written.
 *   <li>{@link IllegalArgumentException} is thrown, before anything is written, if a shape does not fit or a type is
 *       complex; or if the target is read-only, or was made through a broadcast, windows or a pad that maps two of its
 *       positions to one.
 * </ul>
 */
public final class Elementwise {
    /** A function from a {@code float} to a {@code float}, which the JDK lacks. */
    @FunctionalInterface
    public interface FloatUnaryOperator {
        /** Returns the result for one element. */
        float applyAsFloat(float operand);
    }

    /** A function from two {@code float}s to a {@code float}, which the JDK lacks. */
    @FunctionalInterface
    public interface FloatBinaryOperator {
        /** Returns the result for an element of the first source and one of the second. */
        float applyAsFloat(float left, float right);
    }

    private Elementwise() {}

    /** {@linkplain #mapFloat(Source, Tensor, FloatUnaryOperator, Threads) Maps} on the calling thread. */
    public static void mapFloat(Source source, Tensor target, FloatUnaryOperator function) {
        mapFloat(source, target, function, Threads.one());
    }

    /** Sets each element of the target to the function of the source's, in float32. */
    public static void mapFloat(Source source, Tensor target, FloatUnaryOperator function, Threads threads) {
        LambdaMap.map(DType.FLOAT32, source.expression(), target.operand(), function, threads);
    }

    /** {@linkplain #mapDouble(Source, Tensor, DoubleUnaryOperator, Threads) Maps} on the calling thread. */
    public static void mapDouble(Source source, Tensor target, DoubleUnaryOperator function) {
        mapDouble(source, target, function, Threads.one());
    }

    /** Sets each element of the target to the function of the source's, in float64. */
    public static void mapDouble(Source source, Tensor target, DoubleUnaryOperator function, Threads threads) {
        LambdaMap.map(DType.FLOAT64, source.expression(), target.operand(), function, threads);
    }

    /** {@linkplain #mapInt(Source, Tensor, IntUnaryOperator, Threads) Maps} on the calling thread. */
    public static void mapInt(Source source, Tensor target, IntUnaryOperator function) {
        mapInt(source, target, function, Threads.one());
    }

    /** Sets each element of the target to the function of the source's, in int32. */
    public static void mapInt(Source source, Tensor target, IntUnaryOperator function, Threads threads) {
        LambdaMap.map(DType.INT32, source.expression(), target.operand(), function, threads);
    }

    /** {@linkplain #mapLong(Source, Tensor, LongUnaryOperator, Threads) Maps} on the calling thread. */
    public static void mapLong(Source source, Tensor target, LongUnaryOperator function) {
        mapLong(source, target, function, Threads.one());
    }

    /** Sets each element of the target to the function of the source's, in int64. */
    public static void mapLong(Source source, Tensor target, LongUnaryOperator function, Threads threads) {
        LambdaMap.map(DType.INT64, source.expression(), target.operand(), function, threads);
    }

    /** {@linkplain #zipFloat(Source, Source, Tensor, FloatBinaryOperator, Threads) Zips} on the calling thread. */
    public static void zipFloat(Source first, Source second, Tensor target, FloatBinaryOperator function) {
        zipFloat(first, second, target, function, Threads.one());
    }

    /** Sets each element of the target to the function of the two sources', in float32. */
    public static void zipFloat(
            Source first, Source second, Tensor target, FloatBinaryOperator function, Threads threads) {
        LambdaMap.zip(DType.FLOAT32, first.expression(), second.expression(), target.operand(), function, threads);
    }

    /** {@linkplain #zipDouble(Source, Source, Tensor, DoubleBinaryOperator, Threads) Zips} on the calling thread. */
    public static void zipDouble(Source first, Source second, Tensor target, DoubleBinaryOperator function) {
        zipDouble(first, second, target, function, Threads.one());
    }

    /** Sets each element of the target to the function of the two sources', in float64. */
    public static void zipDouble(
            Source first, Source second, Tensor target, DoubleBinaryOperator function, Threads threads) {
        LambdaMap.zip(DType.FLOAT64, first.expression(), second.expression(), target.operand(), function, threads);
    }

    /** {@linkplain #zipInt(Source, Source, Tensor, IntBinaryOperator, Threads) Zips} on the calling thread. */
    public static void zipInt(Source first, Source second, Tensor target, IntBinaryOperator function) {
        zipInt(first, second, target, function, Threads.one());
    }

    /** Sets each element of the target to the function of the two sources', in int32. */
    public static void zipInt(Source first, Source second, Tensor target, IntBinaryOperator function, Threads threads) {
        LambdaMap.zip(DType.INT32, first.expression(), second.expression(), target.operand(), function, threads);
    }

    /** {@linkplain #zipLong(Source, Source, Tensor, LongBinaryOperator, Threads) Zips} on the calling thread. */
    public static void zipLong(Source first, Source second, Tensor target, LongBinaryOperator function) {
        zipLong(first, second, target, function, Threads.one());
    }

    /** Sets each element of the target to the function of the two sources', in int64. */
    public static void zipLong(
            Source first, Source second, Tensor target, LongBinaryOperator function, Threads threads) {
        LambdaMap.zip(DType.INT64, first.expression(), second.expression(), target.operand(), function, threads);
    }
}
