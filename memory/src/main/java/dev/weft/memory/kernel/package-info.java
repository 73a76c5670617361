/**
 * What all families of kernels share. A kernel that is written in Java is a {@linkplain dev.weft.memory.kernel.Templates
 * template}, of which each key gets its own copy. The key of a vector kernel is a {@link
 * dev.weft.memory.execution.Blueprint}, so that a scalar twin stands in until it is compiled.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.kernel;
