package dev.weft.cli;

import dev.weft.images.Images;
import dev.weft.memory.DType;
import dev.weft.memory.Source;
import dev.weft.memory.Tensor;
import java.lang.foreign.Arena;
import java.nio.file.Path;

/** Refuses a result that is no picture before it takes any memory, and names the option that would make it one. */
final class PictureOutput {
    private PictureOutput() {}

    static Tensor allocate(Path file, Source view, DType dtype, Arena arena) {
        String actual = ", but the result is " + dtype + view.shape();
        if (view.rank() != 2 && !(view.rank() == 3 && isChannels(view.extent(2)))) {
            String hint = view.rank() == 3 && isChannels(view.extent(0)) ? "; add --permute 1,2,0" : "";
            throw refusal(file, "is [height, width] or [height, width, 1, 3 or 4 channels]" + actual + hint);
        }
        if (dtype != DType.UINT8 && dtype != DType.UINT16) {
            throw refusal(file, "holds uint8 or uint16" + actual + "; scale it to 0..255 and add --to uint8");
        }
        if (view.size() == 0 || view.extent(0) * view.extent(1) > Images.MAX_PIXELS) {
            throw refusal(file, "has from 1 to " + Images.MAX_PIXELS + " pixels" + actual);
        }
        return Tensor.allocate(arena, dtype, view.shape());
    }

    private static boolean isChannels(long extent) {
        return extent == 1 || extent == 3 || extent == 4;
    }

    private static IllegalArgumentException refusal(Path file, String rule) {
        return new IllegalArgumentException(file + ": cannot write: a picture " + rule);
    }
}
