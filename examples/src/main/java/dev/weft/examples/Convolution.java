package dev.weft.examples;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.stubs.Blas;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;

/** A 2-D convolution of float32 images, as PyTorch's {@code conv2d}: im2col is a view, and BLAS does the sums. */
record Convolution(Blas blas, int padding, int stride) {

    /** Takes the name or the path of a CBLAS library, by default OpenBLAS. */
    public static void main(String[] args) {
        Blas blas = Blas.load(args.length > 0 ? args[0] : "libopenblas.so.0");

        try (Arena arena = Arena.ofConfined()) {
            Tensor square = Tensor.allocate(arena, DType.FLOAT32, 1, 3, 8, 8);
            square.slice("..., 2:6, 2:6").fill(1);
            Tensor sobel = Tensor.wrap(new float[] {-1, 0, 1, -2, 0, 2, -1, 0, 1}, 3, 3);
            Tensor filters = sobel.repeat("h w -> 1 3 h w");

            System.out.println(new Convolution(blas, 1, 2).apply(arena, square, filters));
        }
    }

    /** From images [batch, in, height, width] and filters [out, in, kh, kw] to a new [batch, out, y, x]. */
    Tensor apply(Arena arena, Tensor images, Tensor filters) {
        Tensor padded = images.pad(2, padding, padding, 0).pad(3, padding, padding, 0);
        Tensor windows = padded.windows(2, filters.extent(2), stride).windows(3, filters.extent(3), stride);
        Shape shape = Shape.of(images.extent(0), filters.extent(0), windows.extent(2), windows.extent(3));
        Tensor result = Tensor.allocate(arena, DType.FLOAT32, shape);

        Tensor weights = filters.rearrange("out in kh kw -> out (in kh kw)");
        Tensor columns = windows.rearrange("batch in y x kh kw -> batch (in kh kw) (y x)");
        Tensor products = result.rearrange("batch out y x -> batch out (y x)");
        for (long i = 0; i < images.extent(0); i++) {
            // No data has moved so far. gemm packs the columns of one image, and writes straight to the result.
            blas.gemm(weights, columns.select(0, i), products.select(0, i));
        }
        return result;
    }
}
