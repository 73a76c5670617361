package dev.weft.memory.kernel.copy;

import dev.weft.views.index.Loop;

/**
 * The arguments of a kernel that do not change its code, in bytes. What one cell is, the kernel knows.
 *
 * @param sourceLine the distance between the source lines that one step reads, such as the planes of an image
 * @param targetLine the same for the lines that it writes
 */
public record Grid(Loop rows, Loop columns, long sourceLine, long targetLine) {
    public Grid(Loop rows, Loop columns) {
        this(rows, columns, 0, 0);
    }
}
