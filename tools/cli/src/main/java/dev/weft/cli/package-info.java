/** The {@code weft} program. It uses the public API alone, and is no API itself. */
@NullMarked
package dev.weft.cli;

import org.jspecify.annotations.NullMarked;
