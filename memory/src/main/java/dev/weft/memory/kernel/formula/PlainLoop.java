package dev.weft.memory.kernel.formula;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.Templates;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** One primitive over the start of some arrays. All routines share it, so C2 compiles it once. */
interface PlainLoop {
    /**
     * What changes a loop's code.
     *
     * @param from the type of its arguments. In a conversion, that or the result may be a narrow integer.
     * @param fixed whether its second argument is one value
     */
    record Key(Primitive primitive, DType from, DType to, boolean fixed) {
        PlainLoop loop() {
            return Templates.instance(MethodHandles.lookup(), PlainLoop.class, PlainTemplate.class, this);
        }

        // Written out, since a record's own take a fresh JVM milliseconds to link.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key
                    && primitive == key.primitive
                    && from == key.from
                    && to == key.to
                    && fixed == key.fixed;
        }

        @Override
        public int hashCode() {
            return 31 * (31 * primitive.hashCode() + from.hashCode()) + to.hashCode();
        }
    }

    /** A table comes second, and an argument that the primitive lacks is some other array of its type. The result may replace an argument. */
    void run(Object first, Object second, Object third, long fixedBits, Object result, int count);
}
