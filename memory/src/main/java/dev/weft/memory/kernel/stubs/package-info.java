/**
 * The service through which native kernels and huge pages plug in.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.kernel.stubs;
