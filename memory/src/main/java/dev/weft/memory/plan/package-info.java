/**
 * From two index maps to a plan, in small passes: cover the copy with boxes, put each in a normal form ({@link
 * dev.weft.memory.plan.Move}), cut it into tiles ({@link dev.weft.memory.plan.Tiler}), and choose how a tile runs
 * ({@link dev.weft.memory.plan.TilePlanner}).
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.plan;
