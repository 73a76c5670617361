/** The check that a build keeps the API of an earlier one. */
@NullMarked
package dev.weft.api;

import org.jspecify.annotations.NullMarked;
