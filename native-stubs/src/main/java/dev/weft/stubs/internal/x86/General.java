package dev.weft.stubs.internal.x86;

/** The general registers of a routine, by their numbers. The System V convention passes its arguments in five of them. */
final class General {
    /** rax: the position in the row. */
    static final int POSITION = 0;

    /** rcx: the positions of a row, and then the last at which a step starts. */
    static final int LAST = 1;

    /** rdx: the rows that are left. */
    static final int ROWS = 2;

    /** rbp: the position times a stride that no address can hold. */
    static final int PRODUCT = 5;

    /** rsi: for each port, the bytes from one row to the next. */
    static final int STEPS = 6;

    /** rdi: the list of the ports, and once that is read, the constants that follow the code. */
    static final int CONSTANTS = 7;

    /** r8: the numbers, and then room for the values that have no register. */
    static final int ROOM = 8;

    /** The caller's, which a routine must restore: rbx, rbp, and r12 to r15. */
    static final int[] SAVED = {3, PRODUCT, 12, 13, 14, 15};

    private static final int RBX = 3;

    private General() {}

    /** r9 to r15, and rbx. */
    static int ofPort(int port) {
        return port < 7 ? 9 + port : RBX;
    }
}
