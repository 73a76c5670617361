/**
 * Cuts a shape into tiles, and walks them. Each operation chooses the size of its own tiles, most of them by growing a
 * {@link dev.weft.memory.tile.TileSize}, and all number and find them through {@link dev.weft.memory.tile.Tiles}.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.tile;
