package dev.weft.views;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class LayoutCheckTest {
    /** Two rows of four. A negative entry is a fill. */
    private static class Listed implements Layout {
        private final long run;
        private final boolean oneToOne;
        private final long[] sources;

        Listed(long run, boolean oneToOne, long... sources) {
            this.run = run;
            this.oneToOne = oneToOne;
            this.sources = sources;
        }

        private long at(long[] position) {
            return sources[(int) (position[0] * 4 + position[1])];
        }

        @Override
        public Shape shape() {
            return Shape.of(2, 4);
        }

        @Override
        public Shape sourceShape() {
            return Shape.of(10);
        }

        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = at(position);
        }

        @Override
        public boolean isInBounds(long[] position) {
            return at(position) >= 0;
        }

        @Override
        public Number fillAt(long[] position) {
            return at(position);
        }

        @Override
        public long runLength(long[] position, int axis) {
            return axis == 1 ? run : 1;
        }

        @Override
        public boolean isOneToOne() {
            return oneToOne;
        }

        @Override
        public String toString() {
            return "listed";
        }
    }

    private static void assertFault(String fault, Layout layout) {
        assertEquals(
                "layout listed " + fault,
                assertThrows(AssertionError.class, () -> LayoutCheck.verify(layout))
                        .getMessage());
    }

    @Test
    void aRunIsEvenOrMaskedAlike() {
        LayoutCheck.verify(new Listed(Long.MAX_VALUE, true, 9, 6, 3, 0, -1, -1, -1, -1));
        assertFault(
                "declares a run of 4 from [1, 0] along axis 1, where the run has length 2",
                new Listed(4, false, 0, 1, 2, 3, 4, 5, 0, 7));
        assertFault(
                "declares a run of 2 from [0, 2] along axis 1, where the run has length 1",
                new Listed(2, false, -1, -1, -1, -2, 0, 1, 2, 3));
        assertFault(
                "declares a run of 2 from [0, 0] along axis 1, where the run has length 1",
                new Listed(2, false, 0, -1, -1, -1, 0, 1, 2, 3));
        assertFault(
                "declares a run of 0 from [0, 0] along axis 1, where the run has length 4",
                new Listed(0, false, 0, 1, 2, 3, 4, 5, 6, 7));
    }

    @Test
    void onlyADeclarationForbidsSharing() {
        LayoutCheck.verify(new Listed(1, false, 0, 1, 2, 3, 4, 2, 6, 7));
        assertFault(
                "declares that it is one-to-one, but [0, 2] and [1, 1] share a source",
                new Listed(1, true, 0, 1, 2, 3, 4, 2, 6, 7));
    }

    @Test
    void aLayerOfAChainIsChecked() {
        assertFault(
                "maps [1, 3] to [10], outside its source [10]",
                new Listed(1, false, 0, 1, 2, 3, 4, 5, 6, 10).slice("0").flip());
    }

    @Test
    void theMethodsKeepTheirContract() {
        assertFault("changes the position [0, 1] that it is given", new Listed(1, false, new long[8]) {
            @Override
            public void toSource(long[] position, long[] source) {
                source[0] = position[1] = 0;
            }
        });
        assertFault(
                "answers otherwise in toSourceChecked than in isInBounds and toSource at [0, 0]",
                new Listed(1, false, new long[8]) {
                    @Override
                    public boolean toSourceChecked(long[] position, long[] source) {
                        return false;
                    }
                });
    }

    @Test
    void aHugeLayoutIsRefused() {
        Layout huge = new UserLayouts.Sheared(Shape.of(1 << 20, 1 << 20));
        String message = assertThrows(IllegalArgumentException.class, () -> LayoutCheck.verify(huge))
                .getMessage();
        assertTrue(message.endsWith("past the limit of 2^24 positions"), message);
    }
}
