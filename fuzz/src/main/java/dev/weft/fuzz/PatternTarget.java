package dev.weft.fuzz;

import static dev.weft.fuzz.Checks.equal;
import static dev.weft.fuzz.Checks.require;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code rearrange} and {@code repeat} of a {@link Call}. What they accept is worked out again, name by name. */
final class PatternTarget implements Target {
    private static final String WORD = "[\\p{L}\\p{N}_.]++";
    private static final Pattern AXIS = Pattern.compile(WORD);
    private static final Pattern GROUP = Pattern.compile("\\([^)]*+\\)|" + WORD);
    private static final Pattern NUMBER = Pattern.compile("\\p{Nd}+");

    @Override
    public boolean accepts(byte[] input) {
        Call call = Call.of(input);
        Refusals refusals = new Refusals(input);
        Layout whole = Layout.identity(call.shape());
        Optional<Layout> repeated = refusals.ofText(() -> whole.repeat(call.text(), call.sizes()));
        refusals.ofText(() -> whole.rearrange(call.text(), call.sizes())).ifPresent(rearranged -> {
            equal(repeated, Optional.of(rearranged), "a rearrangement as a repeat");
            equal(call.shape().size(), rearranged.shape().size(), "the size of a rearrangement");
        });
        repeated.ifPresent(layout -> {
            Checks.usable(layout);
            compare(call, layout);
        });
        return repeated.isPresent();
    }

    private static void compare(Call call, Layout layout) {
        String[] sides = call.text().replace("…", "...").split("->", -1);
        require(sides.length == 2, "a pattern has two sides");
        int unnamed = call.shape().rank() - groups(sides[0], 0).size();
        List<List<String>> left = groups(sides[0], unnamed);
        List<List<String>> right = groups(sides[1], unnamed);
        Map<String, Long> sizes = sizes(call, left, right);
        equal(call.shape(), shapeOf(left, sizes), "the shape of the left side");
        equal(shapeOf(right, sizes), layout.shape(), "the shape of the right side");
        for (long[] position : Checks.somePositions(layout.shape())) {
            Map<String, Long> sourceDigits = digits(left, sizes, Checks.sourceOf(layout, position));
            Map<String, Long> digits = digits(right, sizes, position);
            require(digits.entrySet().containsAll(sourceDigits.entrySet()), "each name has one value on both sides");
        }
    }

    /** The names in each axis, where an ellipsis has become so many names. */
    private static List<List<String>> groups(String side, int unnamed) {
        String names = String.join(
                " ", IntStream.range(0, unnamed).mapToObj(k -> "." + k).toList());
        return words(GROUP, side.replace("...", names))
                .map(group -> words(AXIS, group).toList())
                .toList();
    }

    private static Stream<String> words(Pattern word, String text) {
        return word.matcher(text).results().map(MatchResult::group);
    }

    private static Map<String, Long> sizes(Call call, List<List<String>> left, List<List<String>> right) {
        Map<String, Long> sizes = new HashMap<>(call.sizes());
        Stream.concat(left.stream(), right.stream())
                .flatMap(List::stream)
                .filter(NUMBER.asMatchPredicate())
                .forEach(number -> sizes.put(number, valueOf(number)));
        for (int axis = 0; axis < left.size(); axis++) {
            List<String> unknown = new ArrayList<>(left.get(axis));
            unknown.removeIf(sizes::containsKey);
            require(unknown.size() <= 1, "a group has at most one name without a size");
            for (String name : unknown) {
                sizes.put(name, call.shape().extent(axis) / product(left.get(axis), sizes));
            }
        }
        return sizes;
    }

    /** The digits may be those of any script. */
    private static long valueOf(String number) {
        StringBuilder digits = new StringBuilder();
        number.codePoints().forEach(digit -> digits.append(Character.digit(digit, 10)));
        return new BigInteger(digits.toString()).longValueExact();
    }

    private static long product(List<String> group, Map<String, Long> sizes) {
        return group.stream().mapToLong(name -> sizes.getOrDefault(name, 1L)).reduce(1, Math::multiplyExact);
    }

    private static Shape shapeOf(List<List<String>> side, Map<String, Long> sizes) {
        return Shape.of(side.stream().mapToLong(group -> product(group, sizes)).toArray());
    }

    private static Map<String, Long> digits(List<List<String>> side, Map<String, Long> sizes, long[] position) {
        Map<String, Long> digits = new HashMap<>();
        for (int axis = 0; axis < position.length; axis++) {
            long rest = position[axis];
            for (String name : side.get(axis).reversed()) {
                long size = sizes.getOrDefault(name, 1L);
                if (size > 1) {
                    digits.put(name, rest % size);
                    rest /= size;
                }
            }
        }
        return digits;
    }
}
