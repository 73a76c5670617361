package dev.weft.views;

import dev.weft.views.AxisPattern.Group;
import dev.weft.views.AxisPattern.NamedAxis;
import dev.weft.views.Rearranged.Verb;
import dev.weft.views.index.Strided;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Splits a shape into digits by the left side of a pattern, and merges them into another by the right side. */
final class PatternResolver {
    /** An axis of the pattern, with its stride in the row-major order of the source. */
    private record Factor(long extent, long stride) {}

    private final Verb verb;
    private final Shape source;
    private final Map<String, Long> sizes = new HashMap<>();
    /** One digit for each name on the left, and any number for the ellipsis. */
    private final Map<String, List<Factor>> split = new HashMap<>();
    /** In the order of the right side. */
    private final List<Factor> merged = new ArrayList<>();

    private final Shape shape;

    PatternResolver(AxisPattern pattern, Verb verb, Shape source, Map<String, Number> given) {
        this.verb = verb;
        this.source = source;
        readSizes(pattern, given);
        splitSource(pattern.left());
        this.shape = merge(pattern.right());
    }

    Shape shape() {
        return shape;
    }

    Strided strides() {
        List<Factor> digits = shape.size() == 0 ? List.of() : merged;
        return Strided.of(
                0,
                digits.stream().mapToLong(Factor::extent).toArray(),
                digits.stream().mapToLong(Factor::stride).toArray());
    }

    private void readSizes(AxisPattern pattern, Map<String, Number> given) {
        Set<String> names = pattern.right().stream()
                .flatMap(group -> group.axes().stream())
                .filter(axis -> !axis.isAnonymous() && !axis.isEllipsis())
                .map(NamedAxis::name)
                .collect(Collectors.toSet());
        given.forEach((name, size) -> {
            String what = "the size " + size + " of " + Refusal.text(name);
            if (!names.contains(name)) {
                throw new IllegalArgumentException(what + " is for no name in the pattern");
            }
            if (!(size instanceof Long || size instanceof Integer || size instanceof Short || size instanceof Byte)) {
                throw new IllegalArgumentException(
                        what + " is a " + size.getClass().getSimpleName() + ", not an int or a long");
            }
            if (size.longValue() < 0) {
                throw new IllegalArgumentException(what + " is negative; leave out a size to have it worked out");
            }
            sizes.put(name, size.longValue());
        });
    }

    private void splitSource(List<Group> left) {
        boolean open = left.stream().anyMatch(Group::isBareEllipsis);
        int named = left.size() - (open ? 1 : 0);
        if (open ? source.rank() < named : source.rank() != named) {
            throw new IllegalArgumentException(
                    "the left side needs rank " + named + (open ? " or more" : "") + ", not " + source.rank());
        }
        int axis = 0;
        for (Group group : left) {
            if (group.isBareEllipsis()) {
                List<Factor> digits = new ArrayList<>();
                for (int end = axis + source.rank() - named; axis < end; axis++) {
                    digits.add(new Factor(source.extent(axis), source.stride(axis)));
                }
                split.put(AxisPattern.ELLIPSIS, digits);
            } else {
                splitAxis(group, axis++);
            }
        }
    }

    private void splitAxis(Group group, int axis) {
        long inferred = infer(group, axis);
        // This can overflow only in an empty source, whose strides go unused.
        long stride = source.stride(axis);
        for (NamedAxis each : group.axes().reversed()) {
            long extent = sizes.getOrDefault(each.name(), inferred);
            split.put(each.name(), List.of(new Factor(extent, stride)));
            stride *= extent;
        }
    }

    /** Checks a group against its axis, and returns the size of its one name that has none given. */
    private long infer(Group group, int axis) {
        List<NamedAxis> unknown = new ArrayList<>();
        long known = 1;
        for (NamedAxis each : group.axes()) {
            Long size = sizes.get(each.name());
            if (size == null) {
                unknown.add(each);
            } else {
                known = multiply(known, size, group);
            }
        }
        long extent = source.extent(axis);
        String misfit = group + " does not fit axis " + axis + " of extent " + extent;
        if (unknown.size() > 1) {
            throw new IllegalArgumentException(unknown.get(0) + " and " + unknown.get(1)
                    + " have no size, and only one in a group can be worked out");
        }
        if (unknown.isEmpty()) {
            if (known != extent) {
                throw new IllegalArgumentException(misfit + ": its size is " + known);
            }
            return 1;
        }
        if (known == 0 && extent == 0) {
            throw new IllegalArgumentException(unknown.getFirst() + " is ambiguous beside a size of 0");
        }
        if (known == 0 || extent % known != 0) {
            throw new IllegalArgumentException(misfit + ", which is no multiple of " + known);
        }
        return extent / known;
    }

    private Shape merge(List<Group> right) {
        List<Long> extents = new ArrayList<>();
        for (Group group : right) {
            List<Factor> digits = group.axes().stream()
                    .flatMap(axis -> digitsOf(axis).stream())
                    .toList();
            merged.addAll(digits);
            if (group.isBareEllipsis()) {
                digits.forEach(digit -> extents.add(digit.extent));
            } else {
                extents.add(digits.stream().mapToLong(Factor::extent).reduce(1, (a, b) -> multiply(a, b, group)));
            }
        }
        return new Shape(extents.stream().mapToLong(Long::longValue).toArray());
    }

    private List<Factor> digitsOf(NamedAxis axis) {
        List<Factor> digits = split.get(axis.name());
        if (digits != null) {
            return digits;
        }
        if (verb != Verb.REPEAT) {
            throw new IllegalArgumentException(axis + " is a new axis, which only repeat can add");
        }
        Long size = axis.isAnonymous() ? Long.valueOf(axis.size()) : sizes.get(axis.name());
        if (size == null) {
            throw new IllegalArgumentException(axis + " is a new axis, and needs a size");
        }
        return List.of(new Factor(size, 0));
    }

    private static long multiply(long product, long size, Group group) {
        try {
            return Math.multiplyExact(product, size);
        } catch (ArithmeticException _) {
            throw new IllegalArgumentException("the size of " + group + " is past the limit of 2^63 - 1");
        }
    }
}
