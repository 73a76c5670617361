/**
 * One element: its format, its casts, and the Java numbers that fit it. Kernels get private copies of the static methods
 * here, so those call no private member of another package.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.element;
