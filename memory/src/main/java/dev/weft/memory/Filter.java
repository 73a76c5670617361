package dev.weft.memory;

/** How a {@linkplain Formula#resize(Filter, long...) resize} weighs the elements around a position. */
public enum Filter {
    /** The element whose cell holds the position's centre, as PyTorch's {@code nearest-exact}. */
    NEAREST,
    /** Linear along each axis, and wider where it shrinks, as PyTorch's {@code bilinear} with {@code antialias=True}. */
    BILINEAR,
    /** Cubic along each axis, and wider where it shrinks, as PyTorch's {@code bicubic} with {@code antialias=True}. */
    BICUBIC,
    /** The mean over the position's cell, as OpenCV's {@code INTER_AREA} where it shrinks. */
    AREA,
    /** Linear between two elements at any scale, as PyTorch's {@code bilinear} with {@code antialias=False}. */
    BILINEAR_ALIASED,
    /** Cubic through four elements at any scale, as PyTorch's {@code bicubic} with {@code antialias=False}. */
    BICUBIC_ALIASED;

    /** Returns the form of this filter that does not antialias. Nearest and area have no other, and return themselves. */
    public Filter withoutAntialias() {
        return this == BILINEAR ? BILINEAR_ALIASED : this == BICUBIC ? BICUBIC_ALIASED : this;
    }
}
