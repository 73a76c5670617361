package dev.weft.cli;

import dev.weft.memory.DType;
import dev.weft.memory.Filter;
import dev.weft.memory.Formula;
import dev.weft.memory.Source;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import dev.weft.views.Viewable;
import java.lang.foreign.Arena;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** One step on the command line. Picocli makes one for each of these options that it meets, in order. */
final class StepOption {
    private static final Pattern BRACKETED = Pattern.compile("\\((.*)\\)|\\[(.*)]", Pattern.DOTALL);

    /** A comma at the very end separates nothing, as in Python's {@code (2,)}. */
    private static final Pattern LAST_COMMA = Pattern.compile("(?<=\\d)\\s*,$");

    private static final Pattern SEPARATOR = Pattern.compile("\\s*,\\s*|\\s+");

    /** A name with its size, or else any other word. */
    private static final Pattern SIZE =
            Pattern.compile("(?U)(?<name>[^\\s,=]++)\\s*+=\\s*+(?<size>[^\\s,]++)|[^\\s,]++");

    // One of these is set. A view keeps a tensor a tensor, which the writers can cut into blocks by its strides.
    private @Nullable Function<Viewable<? extends Source>, Source> view;
    private @Nullable BiFunction<Formula, Filter, Formula> formula;
    private boolean resizes;

    @Option(
            names = "--slice",
            order = 1,
            paramLabel = "INDEX",
            description = "NumPy's basic indexing, such as \"1:, ::-1, 0\".")
    void slice(String index) {
        view = source -> source.slice(index);
    }

    @Option(names = "--permute", order = 2, paramLabel = "AXES", description = "Reorder the axes, such as 2,0,1.")
    void permute(String axes) {
        view = source -> source.permute(ints("--permute", axes));
    }

    @Option(names = "--reshape", order = 3, paramLabel = "SHAPE", description = "New extents, such as 3,-1.")
    void reshape(String shape) {
        view = source -> source.reshape(integers("--reshape", shape, Long.SIZE));
    }

    @Option(names = "--flip", order = 4, paramLabel = "AXES", description = "Reverse these axes, such as 0,-1.")
    void flip(String axes) {
        view = source -> source.flip(ints("--flip", axes));
    }

    @Option(
            names = "--rearrange",
            order = 5,
            paramLabel = "PATTERN",
            description = "A pattern of einops, then any sizes, such as \"(h p) w -> h w p, p=2\".")
    void rearrange(String call) {
        view = source -> source.rearrange(pattern(call), sizes("--rearrange", call));
    }

    @Option(
            names = "--repeat",
            order = 6,
            paramLabel = "PATTERN",
            description = "A pattern with new axes, such as \"h w -> h w c, c=3\".")
    void repeat(String call) {
        view = source -> source.repeat(pattern(call), sizes("--repeat", call));
    }

    @Option(
            names = "--resize",
            order = 7,
            paramLabel = "H,W",
            description = "Resample the leading axes to these extents, such as 224,224.")
    void resize(String extents) {
        resizes = true;
        formula = (source, filter) -> source.resize(filter, extents(extents));
    }

    @Option(
            names = "--add",
            order = 8,
            paramLabel = "NUMBERS",
            description = "Add a number, or a list along the last axis. The result is a float.")
    void add(String numbers) {
        formula = (source, _) -> source.add(operand("--add", numbers, source.dtype()));
    }

    @Option(
            names = "--subtract",
            order = 9,
            paramLabel = "NUMBERS",
            description = "Subtract likewise, such as 123.7,116.3,103.5.")
    void subtract(String numbers) {
        formula = (source, _) -> source.subtract(operand("--subtract", numbers, source.dtype()));
    }

    @Option(names = "--multiply", order = 10, paramLabel = "NUMBERS", description = "Multiply likewise.")
    void multiply(String numbers) {
        formula = (source, _) -> source.multiply(operand("--multiply", numbers, source.dtype()));
    }

    @Option(names = "--divide", order = 11, paramLabel = "NUMBERS", description = "Divide likewise, such as 255.")
    void divide(String numbers) {
        formula = (source, _) -> source.divide(operand("--divide", numbers, source.dtype()));
    }

    @Option(
            names = "--reinterpret",
            order = 12,
            paramLabel = "TYPE",
            description = "Read the same bytes as another type, such as bfloat16 from npy.")
    void reinterpret(DType dtype) {
        view = source -> {
            if (source instanceof Tensor tensor) {
                return tensor.reinterpret(dtype);
            }
            throw new IllegalArgumentException(
                    "--reinterpret needs stored elements, and these are decoded, resized or computed");
        };
    }

    boolean resizes() {
        return resizes;
    }

    Source applyTo(Source source, Filter filter) {
        if (view != null) {
            return view.apply(source instanceof Tensor tensor ? tensor : (Formula) source);
        }
        return Objects.requireNonNull(formula).apply(Formula.of(source), filter);
    }

    /** Tools that take {@code 640x480} mean the width first, so a guess at the order would often be wrong. */
    private static long[] extents(String text) {
        if (text.matches("\\s*\\d+\\s*[xX×]\\s*\\d+\\s*")) {
            throw new TypeConversionException(
                    "--resize \"" + text + "\": give the height, a comma and the width, such as 480,640");
        }
        return integers("--resize", text, Long.SIZE);
    }

    /** Floats, so that integers never wrap. They are float64 where float32 does not hold the type beside them. */
    private static Tensor operand(String option, String text, DType beside) {
        boolean wide = beside.byteSize() >= Float.BYTES && beside != DType.FLOAT32;
        DType dtype = wide ? DType.FLOAT64 : DType.FLOAT32;
        double[] numbers = Arrays.stream(words(text))
                .mapToDouble(word -> number(option, text, word, dtype))
                .toArray();
        if (numbers.length == 0) {
            throw new TypeConversionException(option + " needs a number, or a list of them");
        }
        Tensor list = Tensor.wrap(numbers).cast(Arena.ofAuto(), dtype);
        return numbers.length == 1 ? list.select(0, 0) : list;
    }

    private static double number(String option, String text, String word, DType dtype) {
        try {
            // Double.parseDouble would also take NaN, 0x1p3 and 2f.
            BigDecimal exact = new BigDecimal(word);
            double rounded = dtype == DType.FLOAT32 ? exact.floatValue() : exact.doubleValue();
            if (Double.isInfinite(rounded)) {
                throw refused(option, text, word, "is too large for " + dtype);
            }
            return rounded;
        } catch (NumberFormatException _) {
            throw refused(option, text, word, "is not a number");
        }
    }

    /** The text before the sizes, which start at the first comma after the arrow. */
    private static String pattern(String call) {
        int arrow = call.indexOf("->");
        int comma = arrow < 0 ? -1 : call.indexOf(',', arrow);
        return comma < 0 ? call : call.substring(0, comma);
    }

    /** Reads the {@code p=2, q=4} or {@code p = 2 q = 4} that may follow a pattern. */
    private static Map<String, Long> sizes(String option, String call) {
        Map<String, Long> sizes = new HashMap<>();
        Matcher size = SIZE.matcher(call).region(pattern(call).length(), call.length());
        while (size.find()) {
            if (size.group("size") == null) {
                throw refused(option, call, size.group(), "is not a size, such as p=2");
            }
            if (sizes.put(size.group("name"), integer(option, call, size.group("size"), Long.SIZE)) != null) {
                throw refused(option, call, size.group("name"), "has two sizes");
            }
        }
        return sizes;
    }

    static Shape shape(String option, String text) {
        long[] extents = integers(option, text, Long.SIZE);
        try {
            return Shape.of(extents);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(option + ": " + e.getMessage());
        }
    }

    static int[] ints(String option, String text) {
        return Arrays.stream(integers(option, text, Integer.SIZE))
                .mapToInt(Math::toIntExact)
                .toArray();
    }

    private static long[] integers(String option, String text, int bits) {
        if (text.isBlank()) {
            throw new TypeConversionException(option + " has an empty value; an empty list is ()");
        }
        return Arrays.stream(words(text))
                .mapToLong(word -> integer(option, text, word, bits))
                .toArray();
    }

    /** Splits {@code 2,0,1}, {@code 2 0 1}, {@code [2, 0, 1]}, {@code (2,)} and {@code ()}. */
    private static String[] words(String text) {
        String list = LAST_COMMA.matcher(unwrap(text)).replaceFirst("");
        return list.isEmpty() ? new String[0] : SEPARATOR.split(list, -1);
    }

    private static long integer(String option, String text, String word, int bits) {
        try {
            return bits == Long.SIZE ? Long.parseLong(word) : Integer.parseInt(word);
        } catch (NumberFormatException _) {
            throw refused(option, text, word, "is not a " + bits + "-bit integer");
        }
    }

    private static TypeConversionException refused(String option, String text, String word, String cause) {
        return new TypeConversionException(option + " \"" + text + "\": \"" + word + "\" " + cause);
    }

    /** Drops the brackets of a value that was pasted from Python. */
    private static String unwrap(String text) {
        String value = text.strip();
        return BRACKETED.matcher(value).matches()
                ? value.substring(1, value.length() - 1).strip()
                : value;
    }
}
