/**
 * Walks any number of views together, for a traversal, a map or a zip. A {@code TraversalPlan} puts the axes in the order of
 * memory and sizes the tiles, and a {@code RunFeeder} hands their runs to a user's code.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.operation.traverse;
