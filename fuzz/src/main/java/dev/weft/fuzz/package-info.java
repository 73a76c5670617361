/** A {@link dev.weft.fuzz.Target} for each of Weft's parsers, and the campaign that runs them under Jazzer. */
@NullMarked
package dev.weft.fuzz;

import org.jspecify.annotations.NullMarked;
