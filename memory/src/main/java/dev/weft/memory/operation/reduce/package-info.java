/**
 * Reductions. A {@code Request} checks the call, and {@code Statistics} says it as one {@code Folding} or several. For each,
 * a {@code ReductionPlan} cuts the source into blocks, a {@code Reducer} adds their results pairwise, and {@code RowLoops}
 * hand their rows to the kernels. {@code ShortAxes} reduces short axes by a formula before that, or in its place.
 *
 * <p>The cuts fix the bits of a sum. So this operation alone sizes its tiles without a {@code TileSize} or a knob, and shares
 * them between threads only in whole branches of its tree.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.operation.reduce;
