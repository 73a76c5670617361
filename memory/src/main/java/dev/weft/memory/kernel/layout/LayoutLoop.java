package dev.weft.memory.kernel.layout;

import dev.weft.memory.kernel.UserCopies;
import dev.weft.views.Layout;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * The loops that ask a layout about a walker's next positions. Each takes at most {@code count}, moves the walker past
 * those that it took, and returns their number. They stop at whatever is rare, and leave it to the walker. At a
 * position that maps outside the source they throw {@link IndexOutOfBoundsException}.
 */
interface LayoutLoop {
    /** The axis of positions that do not follow one axis, and are each worked out from their index. */
    int SCATTERED = -1;

    /** The axis of positions that follow each other in row-major order, in lines too short for a loop of their own. */
    int COUNTED = -2;

    /** A shorter run does not repay the three positions that are mapped to check it. */
    int SHORTEST_RUN = 4;

    UserCopies<LayoutLoop> COPIES = new UserCopies<>(MethodHandles.lookup(), LayoutLoop.class, LayoutTemplate.class);

    /**
     * What changes the code of the loops.
     *
     * @param axis the one along which the positions move
     * @param adjacent whether they move by 1, and the line by one element
     * @param dense whether the source lies in row-major order, from the start of its memory
     * @param inArrays whether each element of a transfer is an entry of an array, which has cheaper checks
     * @param transfer null for loops that list indices
     */
    record Key(
            Class<? extends Layout> owner,
            int rank,
            int sourceRank,
            int axis,
            boolean adjacent,
            boolean dense,
            boolean inArrays,
            @Nullable Transfer transfer)
            implements UserCopies.Key {
        @Override
        public Key shared() {
            return new Key(Layout.class, rank, sourceRank, axis, adjacent, dense, inArrays, transfer);
        }
    }

    /** Maps each position. It stops at one that has another fill than the walker holds. */
    int each(Walker walker, int count);

    /** Takes the runs that the layout declares. It stops at one that is short, is not even, or has another fill. */
    int runs(Walker walker, int count);

    /** Takes one position, for which the walker has found the element, or {@code AxisMap.MASKED}. */
    void one(Walker walker, long element);
}
