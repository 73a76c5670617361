/**
 * From two index maps to the plan of a copy, in small passes: cover it with boxes, put each in a normal form ({@link
 * dev.weft.memory.plan.Move}), cut it into {@linkplain dev.weft.memory.plan.EqualTiles tiles}, and choose how a tile runs
 * ({@link dev.weft.memory.plan.TilePlanner}).
 *
 * <p>Every other operation stages its tiles through such plans. A copy's own {@link dev.weft.memory.plan.Staging} is what
 * those plans are made of, so it works on boxes and not on operands.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.plan;
