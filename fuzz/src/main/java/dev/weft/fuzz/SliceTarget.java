package dev.weft.fuzz;

import static dev.weft.fuzz.Checks.equal;
import static dev.weft.fuzz.Checks.require;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code slice(text)} of a {@link Call}. Plain indices and ranges are also worked out here, by Python's rules. */
final class SliceTarget implements Target {
    private static final Pattern PRINTED = Pattern.compile("slice\\(([^)]*)\\)");
    private static final Pattern RANGE = Pattern.compile(" *(-?\\d+)?:(-?\\d+)?(?::(-?0*[1-9]\\d*)?)?");
    private static final Pattern INDEX = Pattern.compile(" *(-?\\d{1,18})");

    /** What an item takes from its axis. An index has no count. */
    private record Taken(long start, long step, @Nullable Long count) {}

    @Override
    public boolean accepts(byte[] input) {
        Call call = Call.of(input);
        Layout whole = Layout.identity(call.shape());
        Optional<Layout> sliced =
                new Refusals(input).ofText(() -> whole.slice(call.text()), IndexOutOfBoundsException.class);
        plainItems(call).ifPresent(items -> {
            require(sliced.isPresent(), "plain items that fit the shape are accepted");
            compare(items, sliced.orElseThrow());
        });
        sliced.ifPresent(layout -> {
            Checks.usable(layout);
            Matcher printed = PRINTED.matcher(layout.toString());
            require(printed.find(), "a slice prints its items");
            equal(layout, whole.slice(printed.group(1)), "the slice of the printed items");
        });
        return sliced.isPresent();
    }

    /** An item for each axis, if the text has only indices and ranges, and all of them fit. */
    private static Optional<List<Taken>> plainItems(Call call) {
        String[] texts = call.text().split(",", -1);
        List<Taken> items = new ArrayList<>();
        for (int axis = 0; axis < call.shape().rank(); axis++) {
            long extent = call.shape().extent(axis);
            String text = axis < texts.length ? texts[axis] : ":";
            Matcher range = RANGE.matcher(text);
            Matcher index = INDEX.matcher(text);
            if (range.matches()) {
                items.add(range(range, BigInteger.valueOf(extent)));
            } else if (index.matches() && fits(Long.parseLong(index.group(1)), extent)) {
                items.add(new Taken(Math.floorMod(Long.parseLong(index.group(1)), extent), 0, null));
            } else {
                return Optional.empty();
            }
        }
        return texts.length <= items.size() ? Optional.of(items) : Optional.empty();
    }

    private static boolean fits(long index, long extent) {
        return index >= -extent && index < extent;
    }

    private static Taken range(Matcher range, BigInteger extent) {
        BigInteger step = range.group(3) == null ? BigInteger.ONE : new BigInteger(range.group(3));
        boolean forward = step.signum() > 0;
        BigInteger lowest = BigInteger.valueOf(forward ? 0 : -1);
        BigInteger highest = lowest.add(extent);
        BigInteger start = bound(range.group(1), extent, forward ? lowest : highest)
                .max(lowest)
                .min(highest);
        BigInteger stop = bound(range.group(2), extent, forward ? highest : lowest)
                .max(lowest)
                .min(highest);
        BigInteger roundedUp = stop.subtract(start).add(step).subtract(BigInteger.valueOf(step.signum()));
        return new Taken(
                start.longValue(),
                step.longValue(),
                Math.max(roundedUp.divide(step).longValue(), 0));
    }

    private static BigInteger bound(@Nullable String text, BigInteger extent, BigInteger open) {
        if (text == null) {
            return open;
        }
        BigInteger bound = new BigInteger(text);
        return bound.signum() < 0 ? bound.add(extent) : bound;
    }

    private static void compare(List<Taken> items, Layout layout) {
        long[] extents = items.stream()
                .flatMap(item -> Optional.ofNullable(item.count()).stream())
                .mapToLong(Long::longValue)
                .toArray();
        equal(Shape.of(extents), layout.shape(), "the shape");
        for (long[] position : Checks.somePositions(layout.shape())) {
            long[] expected = new long[items.size()];
            for (int axis = 0, kept = 0; axis < expected.length; axis++) {
                Taken item = items.get(axis);
                expected[axis] = item.start() + (item.count() == null ? 0 : item.step() * position[kept++]);
            }
            equal(expected, Checks.sourceOf(layout, position), "the source of a position");
        }
    }
}
