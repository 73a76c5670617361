/**
 * What a formula means: its nodes, its leaves, and the rules of its types. Nothing here touches memory.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.expression;
