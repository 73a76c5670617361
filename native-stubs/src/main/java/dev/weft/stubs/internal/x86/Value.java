package dev.weft.stubs.internal.x86;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One vector instruction, and its result. Two are equal if they do the same to the same sources. */
final class Value {
    static final int NONE = -1;

    final Opcode opcode;

    /** The bytes of the instruction's widest register. */
    final int length;

    /** A byte, or {@link #NONE}. */
    final int immediate;

    /** The instruction's last operand, if that is memory. */
    final @Nullable Address address;

    final Value[] sources;

    /** Whether it is the same in every step, and so is known before the loops. */
    final boolean invariant;

    /** Where the result lies in memory, if it does. An invariant always has a home. */
    @Nullable
    Address home;

    int register = NONE;

    /** The places of the instructions that have yet to read it. */
    final Deque<Integer> uses = new ArrayDeque<>(4);

    private final int hash;

    Value(Opcode opcode, int length, int immediate, @Nullable Address address, Value... sources) {
        this.opcode = opcode;
        this.length = length;
        this.immediate = immediate;
        this.address = address;
        this.sources = sources;
        boolean fixed = address == null || !address.moves();
        for (Value source : sources) {
            fixed &= source.invariant;
        }
        this.invariant = fixed;
        this.hash = 31 * (31 * opcode.code + Objects.hashCode(address)) + Arrays.hashCode(sources);
    }

    /** The sources are distinct values of one listing, so their identity decides. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Value that) || opcode != that.opcode || sources.length != that.sources.length) {
            return false;
        }
        boolean same = length == that.length && immediate == that.immediate && Objects.equals(address, that.address);
        for (int k = 0; k < sources.length; k++) {
            same &= sources[k] == that.sources[k];
        }
        return same;
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
