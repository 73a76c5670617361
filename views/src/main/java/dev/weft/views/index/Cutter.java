package dev.weft.views.index;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends the source side of a box through a stage. That is exact once no digit of the stage leaves its range anywhere in
 * the box, so the box is split and cut until none does.
 */
final class Cutter {
    /** The most entries in the table of two loops that meet in an xor: 32 KiB, which the first-level cache holds. */
    private static final int LONGEST_JOINED = 4096;

    /** Fewer periods take no more boxes one by one than as a loop with a part before it and a part after. */
    private static final int FEWEST_PERIODS = 4;

    private static final int[] NONE = {};

    private final Radix stage;
    private final Box box;
    private final List<Loop> loops;

    private Cutter(Radix stage, Box box) {
        this.stage = stage;
        this.box = box;
        this.loops = box.loops();
    }

    /** The boxes behind these, through every stage. Null if a stage is opaque, or more than {@code most} are needed. */
    static @Nullable List<Box> through(List<Stage> stages, List<Box> boxes, int most) {
        List<Box> result = boxes;
        for (int k = 0; k < stages.size() && result != null && !result.isEmpty(); k++) {
            result = stages.get(k) instanceof Radix radix ? through(radix, result, most) : null;
        }
        return result;
    }

    static @Nullable List<Box> through(Radix stage, List<Box> boxes, int most) {
        List<Box> done = new ArrayList<>();
        Deque<Box> pending = new ArrayDeque<>(boxes);
        while (!pending.isEmpty()) {
            if (done.size() + pending.size() > most) {
                return null;
            }
            Box box = pending.pop();
            if (box.fill() != null) {
                done.add(box);
                continue;
            }
            Cutter cutter = new Cutter(stage, box);
            List<Box> pieces = cutter.pieces();
            if (pieces.isEmpty()) {
                done.add(cutter.mapped());
            }
            for (int k = pieces.size() - 1; k >= 0; k--) {
                pending.push(pieces.get(k));
            }
        }
        return done;
    }

    /** A step toward boxes on which the stage is affine, or nothing if this is one. Carries come from the low digits. */
    private List<Box> pieces() {
        long weight = 1;
        for (int digit = stage.digits() - 1; digit >= 0; digit--) {
            List<Box> pieces = pieces(digit, weight);
            if (!pieces.isEmpty()) {
                return pieces;
            }
            weight *= stage.extent(digit);
        }
        int[] pair = xorMovers();
        if (pair.length < 2) {
            return List.of();
        }
        long outer = loops.get(pair[0]).extent();
        long inner = loops.get(pair[1]).extent();
        return outer <= LONGEST_JOINED / inner ? List.of() : cut(pair[outer < inner ? 0 : 1], 1);
    }

    /** A digit whose map repeats is first kept from carrying, so that whole periods are left to become a loop. */
    private List<Box> pieces(int digit, long weight) {
        long extent = stage.extent(digit);
        long period = digit == Remapped.MAPPED_DIGIT && stage instanceof Remapped remapped
                ? remapped.map().period()
                : extent;
        if (period > extent / FEWEST_PERIODS) {
            // One loop may run all along a table, and becomes a table itself.
            return new DigitMoves(digit, weight, extent, !isTable(digit)).pieces();
        }
        List<Box> pieces = new DigitMoves(digit, weight, extent, false).pieces();
        return pieces.isEmpty() ? new DigitMoves(digit, weight, period, true).pieces() : pieces;
    }

    /** Once no digit carries, each bit of an xor has at most one loop that moves it. */
    private int[] xorMovers() {
        return stage instanceof Xored xored
                ? IntStream.range(0, loops.size())
                        .filter(k -> moves(xored, loops.get(k)))
                        .toArray()
                : NONE;
    }

    /** The loops, with two that meet in an xor as one. The stage is no sum of a part for each. */
    private List<Loop> independent() {
        int[] pair = xorMovers();
        if (pair.length < 2) {
            return loops;
        }
        List<Loop> joined = new ArrayList<>(loops);
        joined.set(pair[1], loops.get(pair[0]).around(loops.get(pair[1])));
        joined.remove(pair[0]);
        return joined;
    }

    private boolean moves(Xored xored, Loop loop) {
        long turns = loop.source().isListed() ? loop.extent() : Math.min(loop.extent(), 2);
        return LongStream.range(1, turns)
                .anyMatch(turn -> xored.tellsApart(
                        box.source(), box.source() + loop.source().at(turn)));
    }

    private Box mapped() {
        long start = box.source();
        long origin = stage.apply(start);
        boolean masked = origin == AxisMap.MASKED;
        List<Loop> mapped = new ArrayList<>(loops.size());
        for (Loop loop : independent()) {
            Stride from = loop.source();
            Stride to;
            if (masked || loop.extent() == 1) {
                to = Stride.of(0);
            } else if (from.isListed() || movesAlongTable(loop)) {
                to = Stride.listing(loop.extent(), turn -> stage.apply(start + from.at(turn)) - origin);
            } else {
                to = Stride.of(stage.apply(start + from.step()) - origin);
            }
            mapped.add(new Loop(loop.extent(), to, loop.target()));
        }
        return new Box(masked ? 0 : origin, box.target(), mapped, masked ? stage.fillAt(start) : null).merged();
    }

    private boolean movesAlongTable(Loop loop) {
        if (stage instanceof Xored xored) {
            return moves(xored, loop);
        }
        return stage instanceof Remapped remapped
                && isTable(Remapped.MAPPED_DIGIT)
                && new DigitMoves(
                                        Remapped.MAPPED_DIGIT,
                                        remapped.inner(),
                                        remapped.map().extent(),
                                        false)
                                .change(loop, 1)
                        != 0;
    }

    private boolean isTable(int digit) {
        return digit == Remapped.MAPPED_DIGIT
                && stage instanceof Remapped remapped
                && remapped.map() instanceof IndexTable;
    }

    private List<Box> cut(int loop, long at) {
        return List.of(box.part(loop, 0, at), box.part(loop, at, loops.get(loop).extent() - at));
    }

    /** The loop split into blocks of so many turns, or first cut so that they divide it. */
    private List<Box> inBlocks(int loop, long turns) {
        long extent = loops.get(loop).extent();
        return extent % turns == 0 ? List.of(box.split(loop, turns)) : cut(loop, extent - extent % turns);
    }

    /** How the loops of the box move one digit, on the assumption that it never carries. */
    private final class DigitMoves {
        private final int digit;
        private final long weight;
        private final long extent;
        private final long origin;
        /** A move by a multiple of this counts as none. */
        private final long period;
        /** The values that the digit must stay among. */
        private final long lowestValue;

        private final long highestValue;
        /** How far the digit may still fall and rise, once every loop has moved it. Negative where it goes too far. */
        private long below;

        private long above;
        private int movers;

        DigitMoves(int digit, long weight, long period, boolean withinRange) {
            this.digit = digit;
            this.weight = weight;
            this.extent = stage.extent(digit);
            this.origin = box.source() / weight % extent;
            this.period = period;
            this.lowestValue = withinRange ? stage.rangeStart(digit, origin) : 0;
            this.highestValue = (withinRange ? stage.rangeEnd(digit, origin) : extent) - 1;
        }

        long change(Loop loop, long turn) {
            long change = loop.extent() == 1 ? 0 : (box.source() + loop.source().at(turn)) / weight % extent - origin;
            return period < extent && change % period == 0 ? 0 : change;
        }

        List<Box> pieces() {
            boolean table = isTable(digit);
            below = origin - lowestValue;
            above = highestValue - origin;
            int widest = -1;
            long widestChange = 0;
            for (int k = 0; k < loops.size(); k++) {
                long change = move(loops.get(k));
                boolean shorter =
                        widest >= 0 && loops.get(k).extent() < loops.get(widest).extent();
                if (change > widestChange || (change == widestChange && shorter)) {
                    widest = k;
                    widestChange = change;
                }
            }
            if (below >= 0 && above >= 0 && !(table && movers > 1)) {
                return List.of();
            }
            List<Box> periods = period < extent ? periodsOfMap() : periods();
            return !periods.isEmpty() ? periods : cut(widest, table ? 1 : fittingTurns(widest));
        }

        /** Takes the loop's reach out of the room, and returns the size of its step. */
        private long move(Loop loop) {
            long lowest = 0;
            long highest = 0;
            long step;
            if (loop.source().isListed()) {
                for (long turn = 1; turn < loop.extent(); turn++) {
                    lowest = Math.min(lowest, change(loop, turn));
                    highest = Math.max(highest, change(loop, turn));
                }
                step = highest - lowest;
            } else {
                long change = change(loop, 1);
                step = Math.abs(change);
                long reach = step != 0 && loop.extent() - 1 > extent / step ? extent : step * (loop.extent() - 1);
                lowest = change < 0 ? -reach : 0;
                highest = change > 0 ? reach : 0;
            }
            below = Math.max(below + lowest, -extent);
            above = Math.max(above - highest, -extent);
            movers += step == 0 ? 0 : 1;
            return step;
        }

        /** Splits a loop that outlasts the period of the digit, so that its outer half leaves the digit alone. */
        private List<Box> periods() {
            long cycle = weight * extent;
            for (int k = 0; k < loops.size(); k++) {
                Loop loop = loops.get(k);
                long turns = cycle / Arithmetic.gcd(cycle, loop.source().step());
                if (loop.isEven() && turns > 1 && turns < loop.extent()) {
                    // Blocks that began inside a period would each be cut in two, and again for every higher digit.
                    boolean inside = stage instanceof Strided && movers == 1 && origin > 0 && change(loop, 1) == 1;
                    return inside ? cut(k, fittingTurns(k)) : inBlocks(k, turns);
                }
            }
            return List.of();
        }

        /** Splits a loop that passes several periods of the map, so that its outer half reads the same each time. */
        private List<Box> periodsOfMap() {
            for (int k = 0; k < loops.size(); k++) {
                Loop loop = loops.get(k);
                long change = change(loop, 1);
                long turns = period / Arithmetic.gcd(period, change);
                if (loop.isEven() && turns > 1 && turns <= loop.extent() / 2) {
                    // Blocks that began inside a range would cut that range in two in every period.
                    long next = origin + turns * change;
                    boolean inside = stage.rangeStart(digit, next) == stage.rangeStart(digit, next - change);
                    return inside && movers == 1 ? cut(k, fittingTurns(k)) : inBlocks(k, turns);
                }
            }
            return List.of();
        }

        /** The most leading turns of a loop that keep the digit in range, and at least one. */
        private long fittingTurns(int index) {
            Loop loop = loops.get(index);
            long change = change(loop, 1);
            if (loop.source().isListed() || (change > 0 ? below : above) < 0) {
                return 1;
            }
            long room = change > 0 ? highestValue - origin : origin - lowestValue;
            for (int k = 0; k < loops.size(); k++) {
                if (k != index) {
                    Loop other = loops.get(k);
                    long reach = other.source().isListed() ? extent : change(other, 1) * (other.extent() - 1);
                    room -= Math.max(0, change > 0 ? reach : -reach);
                }
            }
            return Math.clamp(room / Math.abs(change) + 1, 1, loop.extent() - 1);
        }
    }
}
