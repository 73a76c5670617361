/**
 * The simplifier. A chain becomes an {@link dev.weft.views.index.IndexMap}: a short stack of {@linkplain
 * dev.weft.views.index.Stage stages}, each a map between row-major indices. A pair of such maps is then cut into
 * strided {@linkplain dev.weft.views.index.Box boxes} or, failing that, followed a block of {@linkplain
 * dev.weft.views.index.Runs runs} at a time.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.views.index;
