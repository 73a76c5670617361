package dev.weft.stubs.internal.x86;

import static dev.weft.stubs.internal.x86.Value.NONE;

import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes instructions as bytes. Every address has a SIB byte and an offset of 32 bits, so that none needs a special case. */
final class Encoder {
    /** The general instructions that take two operands, by the byte of the form whose first is a register. */
    static final int ADD = 0x03;

    static final int XOR = 0x33;
    static final int COMPARE = 0x3B;
    static final int MOVE = 0x8B;

    /** The conditions of a jump. */
    static final int LESS = 0xC;

    static final int LESS_EQUAL = 0xE;
    static final int GREATER = 0xF;

    /** What a SIB byte says for no index. */
    private static final int NO_INDEX = 4;

    private final boolean evex;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream(4096);

    /** The stride whose product with the position is in its register, or 0. */
    private int product;

    Encoder(boolean evex) {
        this.evex = evex;
    }

    int size() {
        return out.size();
    }

    byte[] toBytes() {
        return out.toByteArray();
    }

    void bytes(int... bytes) {
        for (int each : bytes) {
            out.write(each);
        }
    }

    void integer(int value) {
        bytes(value, value >> 8, value >> 16, value >> 24);
    }

    /**
     * A vector instruction.
     *
     * @param second 0 if it has none
     * @param last the register that is used if there is no address
     * @param mask with AVX-512, the mask register, or 0
     */
    void vector(
            Opcode opcode,
            int length,
            int first,
            int second,
            int last,
            @Nullable Address address,
            int immediate,
            int mask) {
        int index = address == null ? 0 : indexOf(address);
        int base = address == null ? last : address.base();
        // The prefix holds the high bits of the register numbers, inverted.
        int x = address == null ? last >> 4 : index >> 3;
        int high = (~first & 8) << 4 | (~x & 1) << 6 | (~base & 8) << 2 | opcode.map;
        int middle = (~second & 15) << 3 | opcode.prefix;
        int size = Integer.numberOfTrailingZeros(length / 16);
        if (evex) {
            bytes(0x62, high | (~first & 16), opcode.w << 7 | middle | 4, size << 5 | (~second & 16) >> 1 | mask);
        } else {
            bytes(0xC4, high, opcode.wOfVex() << 7 | middle | size << 2);
        }
        bytes(opcode.code);
        operands(first, last, address, index);
        if (immediate != NONE) {
            bytes(immediate);
        }
    }

    /** The register that holds what an address needs of the position. That may take an instruction. */
    private int indexOf(Address address) {
        int stride = address.stride();
        if (stride == 0 || isScale(stride)) {
            return stride == 0 ? NO_INDEX : General.POSITION;
        }
        if (product != stride) {
            general(0x69, General.PRODUCT, General.POSITION); // imul
            integer(stride);
            product = stride;
        }
        return General.PRODUCT;
    }

    private static boolean isScale(int stride) {
        return stride == 1 || stride == 2 || stride == 4 || stride == 8;
    }

    private void operands(int first, int last, @Nullable Address address, int index) {
        if (address == null) {
            bytes(0xC0 | (first & 7) << 3 | (last & 7));
        } else {
            int scale = index == General.POSITION ? Integer.numberOfTrailingZeros(address.stride()) : 0;
            bytes(0x84 | (first & 7) << 3, scale << 6 | (index & 7) << 3 | (address.base() & 7));
            integer(address.offset());
        }
    }

    /** An instruction on two general registers of 64 bits. */
    void general(int code, int first, int second) {
        bytes(0x48 | (first & 8) >> 1 | second >> 3, code);
        operands(first, second, null, 0);
    }

    /** The same with the long at a register plus an offset. */
    void general(int code, int first, int base, int offset) {
        bytes(0x48 | (first & 8) >> 1 | base >> 3, code);
        operands(first, 0, Address.fixed(base, offset), NO_INDEX);
    }

    /** Into the second-level cache. It never faults. */
    void prefetch(Address address) {
        int index = indexOf(address);
        bytes(0x40 | address.base() >> 3, 0x0F, 0x18);
        operands(2, 0, address, index);
    }

    void add(int register, int amount) {
        general(0x81, 0, register);
        integer(amount);
    }

    void push(int register) {
        bytes(0x40 | register >> 3, 0x50 | (register & 7));
    }

    void pop(int register) {
        bytes(0x40 | register >> 3, 0x58 | (register & 7));
    }

    /** Returns a place that later instructions may jump back to. */
    int label() {
        product = 0;
        return size();
    }

    void jumpIf(int condition, int label) {
        bytes(0x0F, 0x80 | condition);
        integer(label - size() - Integer.BYTES);
    }
}
