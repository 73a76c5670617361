/**
 * What this machine and this JVM can do, and how Weft is tuned for them.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.machine;
