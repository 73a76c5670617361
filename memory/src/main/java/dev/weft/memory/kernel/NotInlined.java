package dev.weft.memory.kernel;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Marks a method of a {@linkplain Templates template} that the JIT must not inline into its callers. C2 inlines 15 calls
 * deep, and one access to a segment takes nine of those. A loop that was inlined six deep makes calls for each element,
 * and runs 25 to 40 times slower.
 */
@Target(ElementType.METHOD)
public @interface NotInlined {}
