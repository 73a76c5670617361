package acme;

import dev.weft.views.Layout;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

class Layouts {
    static class Complaint extends RuntimeException {
        Complaint(String message) {
            super(message);
        }
    }

    interface InPlace extends Layout {
        @Override
        default Shape sourceShape() {
            return shape();
        }
    }

    record Turned(Shape shape, long shift) implements InPlace {
        Turned {
            if (shift < 0) {
                throw new Complaint("backwards");
            }
        }

        private Turned(int size) {
            this(Shape.of(size), 1);
            if (System.getProperty("sun.java.command").contains("ForkedRacer")) {
                System.out.println("This line is no answer to the race.");
            }
        }

        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = (position[0] + shift) % shape.size();
        }
    }

    record Listed(Shape shape, List<Long> places) implements InPlace {
        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = places.get((int) position[0]);
        }
    }

    record Throwing(Shape shape) implements InPlace {
        @Override
        public void toSource(long[] position, long[] source) {
            throw new Complaint("no way");
        }
    }

    /** Gives another answer each time that it is asked for one position. */
    record Fickle(Shape shape, long at) implements InPlace {
        private static long asked;

        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = position[0] == at ? at - ++asked : position[0];
        }
    }

    class Inner implements InPlace {
        @Override
        public Shape shape() {
            return null;
        }

        @Override
        public void toSource(long[] position, long[] source) {}
    }

    static class Unready {
        static final int SIZE = Integer.parseInt("six");

        static Layout make() {
            return new Turned(SIZE);
        }
    }

    static class Removed {}

    static Layout shuffled(int size) {
        List<Long> places = Arrays.asList(LongStream.range(0, size).boxed().toArray(Long[]::new));
        Collections.shuffle(places);
        return new Listed(Shape.of(size), places);
    }

    static Layout halved(int size) {
        return new Listed(Shape.of(size), LongStream.range(0, size).map(k -> k / 2).boxed().toList());
    }

    static Layout ofEverything(byte a, Short b, float c, boolean d, String e, PadMode f, int[][] g, List<Long> h) {
        String all = Arrays.deepToString(new Object[] {a, b, c, d, e, f, g, h.get(0) + h.get(1)});
        return all.equals("[-128, 300, 1.5, true, a b, EDGE, [[1], [2, 3]], 9]") ? shuffled(6) : null;
    }

    static Layout either(int size) {
        return shuffled(size);
    }

    static Layout either(long size) {
        return shuffled((int) size);
    }

    static Layout ofThread(Thread thread) {
        return shuffled(6);
    }

    static Layout nothing() {
        return null;
    }

    static Layout shapeless() {
        return new Layouts().new Inner();
    }

    static Layout needsMore() {
        return shuffled(new Removed().hashCode() & 1);
    }
}
