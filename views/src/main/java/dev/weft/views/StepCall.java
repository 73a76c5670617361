package dev.weft.views;

import java.util.List;
import java.util.stream.Stream;

/**
 * Makes the layout of each step of {@link Viewable}, and adds the call to the cause for which one is refused.
 *
 * <p>A call's arguments are up to four numbers, and then up to two objects. They travel unboxed and with no lambda, so
 * a step that succeeds allocates nothing for its message, whatever the JIT inlines. Each step has a body of its own,
 * since one switch over all would be too large to inline.
 */
enum StepCall {
    SLICE_TEXT("slice", 0, 1) {
        @Override
        Layout make(Shape shape, long a, long b, long c, long d, Object text, Object y) {
            return SliceParser.parse(shape, (String) text);
        }
    },
    SLICE("slice", 0, 1) {
        @Override
        Layout make(Shape shape, long a, long b, long c, long d, Object items, Object y) {
            return Sliced.of(shape, (Slice[]) items);
        }
    },
    SELECT("select", 2, 0) {
        @Override
        Layout make(Shape shape, long axis, long index, long c, long d, Object x, Object y) {
            return Narrowed.selected(shape, (int) axis, index);
        }
    },
    NARROW("narrow", 3, 0) {
        @Override
        Layout make(Shape shape, long axis, long start, long length, long d, Object x, Object y) {
            return Narrowed.of(shape, (int) axis, start, length);
        }
    },
    PERMUTE("permute", 0, 1) {
        @Override
        Layout make(Shape shape, long a, long b, long c, long d, Object axes, Object y) {
            return Permuted.of(shape, (int[]) axes);
        }
    },
    SWAP_AXES("swapAxes", 2, 0) {
        @Override
        Layout make(Shape shape, long axis1, long axis2, long c, long d, Object x, Object y) {
            return Permuted.swapped(shape, (int) axis1, (int) axis2);
        }
    },
    RESHAPE("reshape", 0, 1) {
        @Override
        Layout make(Shape shape, long a, long b, long c, long d, Object extents, Object y) {
            return Reshaped.of(shape, (long[]) extents);
        }
    },
    SQUEEZE("squeeze", 0, 1) {
        @Override
        Layout make(Shape shape, long a, long b, long c, long d, Object axes, Object y) {
            return Reshaped.squeezed(shape, (int[]) axes);
        }
    },
    UNSQUEEZE("unsqueeze", 1, 0) {
        @Override
        Layout make(Shape shape, long axis, long b, long c, long d, Object x, Object y) {
            return Reshaped.unsqueezed(shape, (int) axis);
        }
    },
    BROADCAST("broadcast", 0, 1) {
        @Override
        Layout make(Shape shape, long a, long b, long c, long d, Object extents, Object y) {
            return new Broadcast(shape, Shape.of((long[]) extents));
        }
    },
    FLIP("flip", 0, 1) {
        @Override
        Layout make(Shape shape, long a, long b, long c, long d, Object axes, Object y) {
            return new Flipped(shape, shape.axisSet((int[]) axes));
        }
    },
    ROLL("roll", 2, 0) {
        @Override
        Layout make(Shape shape, long axis, long shift, long c, long d, Object x, Object y) {
            return Rolled.of(shape, (int) axis, shift);
        }
    },
    DIAGONAL("diagonal", 3, 0) {
        @Override
        Layout make(Shape shape, long offset, long axis1, long axis2, long d, Object x, Object y) {
            return Diagonal.of(shape, offset, (int) axis1, (int) axis2);
        }
    },
    TAKE("take", 1, 1) {
        @Override
        Layout make(Shape shape, long axis, long b, long c, long d, Object indices, Object y) {
            return Taken.of(shape, (int) axis, (long[]) indices);
        }
    },
    PAD("pad", 0, 2) {
        @Override
        Layout make(Shape shape, long a, long b, long c, long d, Object widths, Object modeOrFill) {
            return Padded.of(shape, (long[][]) widths, modeOf(modeOrFill), fillOf(modeOrFill));
        }
    },
    PAD_AXIS("pad", 3, 1) {
        @Override
        Layout make(Shape shape, long axis, long before, long after, long d, Object modeOrFill, Object y) {
            return Padded.along(shape, (int) axis, before, after, modeOf(modeOrFill), fillOf(modeOrFill));
        }
    },
    TILES("tiles", 0, 1) {
        @Override
        Layout make(Shape shape, long a, long b, long c, long d, Object sizes, Object fill) {
            return Tiled.of(shape, (long[]) sizes, (Number) fill);
        }
    },
    WINDOWS("windows", 4, 0) {
        @Override
        Layout make(Shape shape, long axis, long size, long step, long dilation, Object x, Object y) {
            return Windowed.of(shape, (int) axis, size, step, dilation);
        }
    },
    SPLIT("split", 2, 0) {
        @Override
        Layout make(Shape shape, long axis, long sections, long part, long d, Object x, Object y) {
            return Narrowed.evenSection(shape, (int) axis, (int) sections, (int) part);
        }
    },
    SPLIT_AT("splitAt", 1, 1) {
        @Override
        Layout make(Shape shape, long axis, long part, long c, long d, Object indices, Object y) {
            return Sliced.section(shape, (int) axis, (long[]) indices, (int) part);
        }
    };

    /** Stands for an object that a call does not have. */
    private static final Object NONE = "";

    private final String method;
    private final int shownNumbers;
    private final int shownObjects;

    StepCall(String method, int shownNumbers, int shownObjects) {
        this.method = method;
        this.shownNumbers = shownNumbers;
        this.shownObjects = shownObjects;
    }

    Layout on(Viewable<?> subject, Object x) {
        return on(subject, 0, 0, 0, 0, x, NONE);
    }

    Layout on(Viewable<?> subject, Object x, Object y) {
        return on(subject, 0, 0, 0, 0, x, y);
    }

    Layout on(Viewable<?> subject, long a) {
        return on(subject, a, 0, 0, 0, NONE, NONE);
    }

    Layout on(Viewable<?> subject, long a, long b) {
        return on(subject, a, b, 0, 0, NONE, NONE);
    }

    Layout on(Viewable<?> subject, long a, long b, long c) {
        return on(subject, a, b, c, 0, NONE, NONE);
    }

    Layout on(Viewable<?> subject, long a, long b, long c, long d) {
        return on(subject, a, b, c, d, NONE, NONE);
    }

    Layout on(Viewable<?> subject, long a, long b, long c, Object x) {
        return on(subject, a, b, c, 0, x, NONE);
    }

    private Layout on(Viewable<?> subject, long a, long b, long c, long d, Object x, Object y) {
        try {
            return make(subject.shape(), a, b, c, d, x, y);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw Refusal.of(e, subject, method, shown(List.of(a, b, c, d), List.of(x, y)));
        }
    }

    abstract Layout make(Shape shape, long a, long b, long c, long d, Object x, Object y);

    private Object[] shown(List<Long> numbers, List<Object> objects) {
        return Stream.concat(
                        numbers.stream().limit(shownNumbers), objects.stream().limit(shownObjects))
                .toArray();
    }

    private static PadMode modeOf(Object modeOrFill) {
        return modeOrFill instanceof PadMode mode ? mode : PadMode.CONSTANT;
    }

    private static Number fillOf(Object modeOrFill) {
        return modeOrFill instanceof PadMode ? (Number) 0L : (Number) modeOrFill;
    }
}
