package dev.weft.stubs.internal.x86;

import org.jspecify.annotations.Nullable;

/**
 * The byte at a general register, plus the loop's position times a stride, plus an offset.
 *
 * @param moves whether it is another in each step
 */
record Address(int base, int stride, int offset, boolean moves) {
    static Address fixed(int base, int offset) {
        return new Address(base, 0, offset, false);
    }

    Address plus(int bytes) {
        return new Address(base, stride, offset + bytes, moves);
    }

    // Written out, since a record's own take a fresh JVM milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Address that && base == that.base && stride == that.stride && offset == that.offset;
    }

    @Override
    public int hashCode() {
        return 31 * offset + base;
    }
}
