/**
 * Compiles users' layouts. A {@link dev.weft.memory.kernel.layout.Route} is an index map with a {@link
 * dev.weft.memory.kernel.layout.Walker} in place of each such layout. A walker runs loops that belong to the layout's
 * class, and either lists where the positions lie or moves their elements as it goes. Walkers last for one call, and the
 * loops hold no instance, so no answer is remembered.
 */
@NullMarked
package dev.weft.memory.kernel.layout;

import org.jspecify.annotations.NullMarked;
