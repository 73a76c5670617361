package dev.weft.memory.checkpoint;

import dev.weft.memory.DType;
import dev.weft.memory.file.SafetensorsEntry;
import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the quantised layers of a checkpoint by their tensors' names and shapes. docs/resharding.md has the layouts. */
final class QuantizedFormats {
    /** The first word in the last part of a name that makes it a scale or a zero point, and all that follows. */
    private static final Pattern SCALE = Pattern.compile(
            "(?i)(?:^|[._])(?:scales?|q?zeros|zero_point|biases|a(?:bs)?max|quant_map|scb)(?:_[^.]*)?$");

    private static final Pattern OF_INPUTS = Pattern.compile("(?:^|\\.)(?:input|pre_quant|act)_[^.]*$");
    private static final List<String> CODES = List.of("qweight", "weight_packed", "weight");
    private static final Set<Long> GPTQ_BITS = Set.of(2L, 3L, 4L, 8L);
    private static final int AWQ_CODES_IN_A_WORD = 8;

    private final SafetensorsEntry codes;
    private final List<SafetensorsEntry> followers;
    private final ModelConfig config;
    private final String prefix;
    private final Map<String, List<AxisRatio>> ratios = new HashMap<>();

    private QuantizedFormats(SafetensorsEntry codes, List<SafetensorsEntry> followers, ModelConfig config) {
        this.codes = codes;
        this.followers = followers;
        this.config = config;
        this.prefix = prefixOf(codes.name());
    }

    static boolean isScale(String name) {
        return SCALE.matcher(name).find();
    }

    static List<QuantizedLayer> find(List<SafetensorsEntry> tensors, ModelConfig config) {
        Map<String, SafetensorsEntry> byName =
                tensors.stream().collect(Collectors.toMap(SafetensorsEntry::name, Function.identity()));
        Map<SafetensorsEntry, List<SafetensorsEntry>> layers = new LinkedHashMap<>();
        for (SafetensorsEntry tensor : tensors) {
            codesOf(tensor.name(), byName)
                    .ifPresent(codes -> layers.computeIfAbsent(codes, _ -> new ArrayList<>())
                            .add(tensor));
        }
        List<QuantizedLayer> found = new ArrayList<>();
        layers.forEach((codes, followers) -> found.add(new QuantizedFormats(codes, followers, config).layer()));
        return found;
    }

    /** The tensor that another one follows. No tensor both follows and is followed. */
    private static Optional<SafetensorsEntry> codesOf(String name, Map<String, SafetensorsEntry> tensors) {
        return ownerOf(name, tensors)
                .filter(owner -> ownerOf(owner.name(), tensors).isEmpty());
    }

    private static Optional<SafetensorsEntry> ownerOf(String name, Map<String, SafetensorsEntry> tensors) {
        String prefix = prefixOf(name);
        String last = name.substring(prefix.length());
        if (CODES.contains(last) || last.equals("bias")) {
            return Optional.empty();
        }
        Matcher scale = SCALE.matcher(name);
        boolean isScale = scale.find();
        // As in experts.gate_up_proj_scale, or X.weight.absmax.
        Optional<SafetensorsEntry> stem =
                Optional.ofNullable(isScale ? tensors.get(name.substring(0, scale.start())) : null);
        return stem.or(() -> CODES.stream()
                .map(each -> tensors.get(prefix + each))
                .filter(Objects::nonNull)
                .findFirst()
                .filter(codes -> isScale || (!prefix.isEmpty() && !isWideFloat(codes))));
    }

    private static boolean isWideFloat(SafetensorsEntry tensor) {
        return tensor.dtype()
                .filter(dtype -> Weight.FLOATS.contains(dtype) && dtype.byteSize() > 1)
                .isPresent();
    }

    private static String prefixOf(String name) {
        return name.substring(0, name.lastIndexOf('.') + 1);
    }

    private QuantizedLayer layer() {
        boolean packed = codes.name().equals(prefix + "qweight") || codes.name().equals(prefix + "weight_packed");
        Shape shape = !packed ? plainCodes() : codes.name().endsWith("qweight") ? awqOrGptq() : packedRows();
        for (SafetensorsEntry tensor : followers) {
            boolean constant = tensor.shape().size() == 1 || tensor.name().equals(prefix + "weight_shape");
            ratios.putIfAbsent(
                    tensor.name(),
                    Collections.nCopies(shape.rank(), constant ? AxisRatio.CONSTANT : AxisRatio.UNKNOWN));
        }
        ratios.putIfAbsent(codes.name(), Collections.nCopies(shape.rank(), AxisRatio.UNKNOWN));
        return new QuantizedLayer(
                packed ? Weight.entry(prefix + "weight", "U8", shape) : codes, codes, followers, ratios);
    }

    /** Float8 and int8: the codes have the weight's own shape. */
    private Shape plainCodes() {
        Shape shape = codes.shape();
        ratios.put(
                codes.name(),
                IntStream.range(0, shape.rank())
                        .mapToObj(axis -> new AxisRatio(axis, 1, 1))
                        .toList());
        addScalesOf(shape);
        return shape;
    }

    /** The format of compressed-tensors: outputs by words of several inputs. */
    private Shape packedRows() {
        long wordBits = codes.dtype().map(DType::byteSize).orElse(0) * (long) Byte.SIZE;
        long bits = config.packedBits().orElse(0);
        if (codes.shape().rank() != 2 || bits == 0 || extent(codes, 1) * wordBits % bits != 0) {
            return codes.shape();
        }
        Shape shape = Shape.of(extent(codes, 0), extent(codes, 1) * wordBits / bits);
        put(codes, new AxisRatio(0, 1, 1), AxisRatio.exact(1, shape.extent(1), extent(codes, 1)));
        addScalesOf(shape);
        Optional<SafetensorsEntry> groups = follower("weight_g_idx", 1);
        if (groups.isPresent()) {
            for (String name : List.of("weight_scale", "weight_zero_point")) {
                ratios.computeIfPresent(prefix + name, (_, known) -> List.of(known.getFirst(), AxisRatio.CONSTANT));
            }
            put(groups.get(), AxisRatio.CONSTANT, AxisRatio.exact(0, shape.extent(1), extent(groups.get(), 0)));
        }
        return shape;
    }

    /** Scales with the weight's axes, or a vector with one for each output or for each input. */
    private void addScalesOf(Shape weight) {
        for (SafetensorsEntry tensor : followers) {
            if (!isScale(tensor.name()) || tensor.shape().size() == 1) {
                continue;
            }
            int vectorAxis = OF_INPUTS.matcher(tensor.name()).find() ? weight.rank() - 1 : 0;
            if (tensor.shape().rank() == weight.rank()) {
                put(tensor, weight, axis -> blocks(axis, weight.extent(axis), extent(tensor, axis)));
            } else if (weight.rank() > 1 && tensor.shape().equals(Shape.of(weight.extent(vectorAxis)))) {
                put(tensor, weight, axis -> axis == vectorAxis ? new AxisRatio(0, 1, 1) : AxisRatio.CONSTANT);
            }
        }
    }

    /** Both store inputs by outputs, in words of 32 bits. AWQ packs the outputs, and GPTQ the inputs. */
    private Shape awqOrGptq() {
        SafetensorsEntry scales = follower("scales", 2).orElse(null);
        SafetensorsEntry zeros = follower("qzeros", 2).orElse(null);
        if (scales == null
                || zeros == null
                || !codes.type().equals("I32")
                || codes.shape().rank() != 2
                || scales.shape().size() == 0
                || extent(zeros, 0) != extent(scales, 0)) {
            return codes.shape();
        }
        long outputs = extent(scales, 1);
        long bits = Integer.SIZE * extent(zeros, 1) / outputs;
        boolean awq = extent(codes, 1) == extent(zeros, 1) && extent(codes, 1) * AWQ_CODES_IN_A_WORD == outputs;
        boolean gptq = extent(codes, 1) == outputs
                && GPTQ_BITS.contains(bits)
                && Integer.SIZE * extent(zeros, 1) % outputs == 0
                && Integer.SIZE * extent(codes, 0) % bits == 0;
        if (!awq && !gptq) {
            return codes.shape();
        }
        long inputs = awq ? extent(codes, 0) : Integer.SIZE * extent(codes, 0) / bits;
        Optional<SafetensorsEntry> groups = follower("g_idx", 1);
        // Where g_idx may send any input to any group, every rank needs all groups.
        AxisRatio grouped = groups.isPresent() && !config.hasGroupsInOrder()
                ? AxisRatio.CONSTANT
                : blocks(0, inputs, extent(scales, 0));
        put(codes, AxisRatio.exact(1, outputs, extent(codes, 1)), AxisRatio.exact(0, inputs, extent(codes, 0)));
        put(scales, new AxisRatio(1, 1, 1), grouped);
        put(zeros, AxisRatio.exact(1, outputs, extent(zeros, 1)), grouped);
        groups.ifPresent(index -> put(index, AxisRatio.CONSTANT, AxisRatio.exact(0, inputs, extent(index, 0))));
        return Shape.of(outputs, inputs);
    }

    private AxisRatio blocks(int axis, long weightExtent, long blocks) {
        return AxisRatio.blocks(axis, weightExtent, blocks, config.blockSizes());
    }

    private Optional<SafetensorsEntry> follower(String last, int rank) {
        return followers.stream()
                .filter(tensor ->
                        tensor.name().equals(prefix + last) && tensor.shape().rank() == rank)
                .findFirst();
    }

    private void put(SafetensorsEntry tensor, AxisRatio outputs, AxisRatio inputs) {
        ratios.put(tensor.name(), List.of(outputs, inputs));
    }

    private void put(SafetensorsEntry tensor, Shape weight, IntFunction<AxisRatio> ratio) {
        ratios.put(
                tensor.name(), IntStream.range(0, weight.rank()).mapToObj(ratio).toList());
    }

    private static long extent(SafetensorsEntry tensor, int axis) {
        return tensor.shape().extent(axis);
    }
}
