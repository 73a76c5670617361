/**
 * The kernels of formulas. Nodes are lowered to one {@link dev.weft.memory.kernel.formula.Routine} of primitive
 * instructions, which has three back ends with the same bits: shared loops over arrays, a generated vector kernel, and the
 * native stubs.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.kernel.formula;
