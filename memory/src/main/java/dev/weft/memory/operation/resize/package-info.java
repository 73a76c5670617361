/**
 * Resizes. A {@code ResizePlan} cuts a formula into tiles. For each, a {@code Resizer} weighs the {@code ResizeBox} that
 * the tile shows, one axis after another, or by {@code PixelPasses} for two axes of pixels.
 *
 * <p>What a tile needs of scratch memory depends on the scale, so its size is found by halving, and not by a {@code TileSize}.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.operation.resize;
