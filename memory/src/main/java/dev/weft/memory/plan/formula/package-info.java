/**
 * From an expression and a target to a plan, in small passes. {@code Cover} cuts the positions into regions in which every
 * operand has plain strides or is a fill. {@code RegionPlanner} orders a region's axes and sizes its tiles, {@code Passes}
 * groups its nodes into routines, and {@code TileLayout} stages what those cannot use in place.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.plan.formula;
