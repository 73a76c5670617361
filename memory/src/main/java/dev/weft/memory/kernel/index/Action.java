package dev.weft.memory.kernel.index;

/** What happens to a row of the table and its row of the stream. */
public enum Action {
    /** The table's row is copied to the stream. */
    TAKE,
    /** The stream's row is copied to the table. */
    PUT,
    /** The stream's row is added to the table's. */
    ADD
}
