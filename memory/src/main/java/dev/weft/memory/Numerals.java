package dev.weft.memory;

import dev.weft.memory.element.Conversions;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Elements as NumPy writes them in an array: all of one width, and floats in one notation with their points aligned. */
final class Numerals {
    private static final int MOST_DECIMALS = 8;

    /** A float in three parts, such as {@code -1}, {@code .5} and {@code e+10}. NaN and infinity have only the first. */
    private record Numeral(String whole, String fraction, String exponent) {
        String padded(int fractionWidth, int exponentWidth) {
            if (fraction.isEmpty()) {
                return whole;
            }
            if (exponent.isEmpty()) {
                return whole + fraction + " ".repeat(fractionWidth - fraction.length());
            }
            String power = exponent.substring(0, 2)
                    + "0".repeat(Math.max(0, exponentWidth - exponent.length()))
                    + exponent.substring(2);
            return whole + fraction + "0".repeat(fractionWidth - fraction.length()) + power;
        }
    }

    private Numerals() {}

    static List<String> of(Tensor tensor, List<long[]> positions) {
        DType part = Conversions.partOf(tensor.dtype());
        if (!Conversions.isFloat(part)) {
            return aligned(positions.stream().map(at -> integer(tensor, at)).toList());
        }
        // NumPy lacks bfloat16 and float8. They print as the float32 values that they equal.
        DType type = part == DType.FLOAT64 || part == DType.FLOAT16 ? part : DType.FLOAT32;
        List<String> real =
                floats(positions.stream().mapToDouble(tensor::getReal).toArray(), type, "");
        if (!tensor.dtype().isComplex()) {
            return real;
        }
        List<String> imaginary =
                floats(positions.stream().mapToDouble(tensor::getImaginary).toArray(), type, "+");
        return IntStream.range(0, real.size())
                .mapToObj(k -> real.get(k) + imaginary.get(k).replaceFirst(" *$", "j$0"))
                .toList();
    }

    private static String integer(Tensor tensor, long[] position) {
        long value = tensor.getLong(position);
        return switch (tensor.dtype()) {
            case BOOL -> value == 0 ? "False" : " True";
            case UINT64 -> Long.toUnsignedString(value);
            default -> Long.toString(value);
        };
    }

    private static List<String> floats(double[] values, DType type, String plus) {
        boolean scientific = needsExponents(values, type);
        List<Numeral> numerals = Arrays.stream(values)
                .mapToObj(value -> numeral(value, shortest(value, type), scientific, plus))
                .toList();
        int fractionWidth = widest(numerals, numeral -> numeral.fraction.length());
        int exponentWidth = widest(numerals, numeral -> numeral.exponent.length());
        List<String> words = new ArrayList<>();
        for (int k = 0; k < values.length; k++) {
            Numeral numeral = numerals.get(k);
            if (scientific && Double.isFinite(values[k]) && numeral.fraction.length() < fractionWidth) {
                // The further digits are those of the exact value, and not always zeros.
                numeral = numeral(values[k], rounded(values[k], fractionWidth), true, plus);
            }
            words.add(numeral.padded(fractionWidth, exponentWidth));
        }
        return aligned(words);
    }

    private static boolean needsExponents(double[] values, DType type) {
        DoubleSummaryStatistics sizes = Arrays.stream(values)
                .filter(value -> Double.isFinite(value) && value != 0)
                .map(Math::abs)
                .summaryStatistics();
        double large = type == DType.FLOAT64 ? 1e8 : type == DType.FLOAT32 ? 1e6 : 1e3;
        return sizes.getMax() >= large
                || sizes.getMin() < nearest(1e-4, type)
                || nearest(sizes.getMax() / sizes.getMin(), type) > 1000;
    }

    private static Numeral numeral(double value, BigDecimal digits, boolean scientific, String plus) {
        String sign = Double.compare(value, 0) < 0 ? "-" : plus;
        if (!Double.isFinite(value)) {
            return new Numeral(sign + (Double.isNaN(value) ? "nan" : "inf"), "", "");
        }
        BigDecimal kept = digits;
        if (scientific && digits.precision() > MOST_DECIMALS + 1) {
            kept = rounded(value, MOST_DECIMALS + 1);
        } else if (!scientific && digits.scale() > MOST_DECIMALS) {
            kept = new BigDecimal(Math.abs(value)).setScale(MOST_DECIMALS, RoundingMode.HALF_EVEN);
        }
        int exponent = scientific ? kept.precision() - kept.scale() - 1 : 0;
        String[] parts = kept.movePointLeft(exponent)
                .stripTrailingZeros()
                .toPlainString()
                .split("\\.", 2);
        String power = (exponent < 0 ? "e-" : "e+") + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
        return new Numeral(sign + parts[0], parts.length > 1 ? "." + parts[1] : ".", scientific ? power : "");
    }

    /** The fewest digits that tell a magnitude from its neighbours in its own type. */
    private static BigDecimal shortest(double value, DType type) {
        if (!Double.isFinite(value)) {
            return BigDecimal.ZERO;
        }
        for (int digits = 1; ; digits++) {
            BigDecimal candidate = rounded(value, digits);
            if (nearest(candidate.doubleValue(), type) == Math.abs(value)) {
                return candidate;
            }
        }
    }

    private static BigDecimal rounded(double value, int digits) {
        return new BigDecimal(Math.abs(value), new MathContext(digits, RoundingMode.HALF_EVEN));
    }

    private static double nearest(double value, DType type) {
        return Double.longBitsToDouble(Conversions.convert(Conversions.bitsOf(value, type), type, DType.FLOAT64));
    }

    private static List<String> aligned(List<String> words) {
        int width = widest(words, String::length);
        return words.stream()
                .map(word -> " ".repeat(width - word.length()) + word)
                .toList();
    }

    private static <T> int widest(List<T> items, ToIntFunction<T> width) {
        return items.stream().mapToInt(width).max().orElse(0);
    }
}
