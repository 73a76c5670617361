package dev.weft.views;

import java.util.List;

/**
 * A pattern of einops, before it meets a shape. Each side has a group for each axis, or a bare ellipsis for many. Every
 * axis on the left is a name or the ellipsis, and is on the right too.
 */
record AxisPattern(String text, List<Group> left, List<Group> right) {
    static final String ELLIPSIS = "...";

    /** A name, the ellipsis or an anonymous axis, which alone has a {@code size} above 0. Unit axes are left out. */
    record NamedAxis(String name, long size, int place) {
        boolean isEllipsis() {
            return name.equals(ELLIPSIS);
        }

        boolean isAnonymous() {
            return size > 0;
        }

        @Override
        public String toString() {
            return quote(name, place);
        }
    }

    /** The axes that share one axis of a shape, the slowest first. */
    record Group(List<NamedAxis> axes, String text, int place) {
        boolean isBareEllipsis() {
            return text.equals(ELLIPSIS);
        }

        @Override
        public String toString() {
            return quote(text, place);
        }
    }

    /** A part of a pattern as messages show it. Places count code points from 1. */
    static String quote(String part, int place) {
        return Refusal.text(part) + " at character " + place;
    }
}
