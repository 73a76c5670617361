package dev.weft.examples;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import dev.weft.images.Images;
import dev.weft.memory.DType;
import dev.weft.memory.Filter;
import dev.weft.memory.Formula;
import dev.weft.memory.Reduction;
import dev.weft.memory.Reductions;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Letterboxes pictures into a batch, runs a model on it with ONNX Runtime, and prints the three best classes of each. */
final class Classify {
    private static final int SIDE = 224;

    /** Takes any number of picture files. With none it makes up two flags. */
    public static void main(String[] args) throws IOException, OrtException {
        List<String> names = args.length == 0 ? List.of("wide flag", "tall flag") : List.of(args);
        OrtEnvironment runtime = OrtEnvironment.getEnvironment();
        runtime.setTelemetry(false);

        try (Arena arena = Arena.ofConfined();
                OrtSession model = runtime.createSession(ColourModel.onnx())) {
            Tensor batch = Tensor.allocate(arena, DType.FLOAT32, names.size(), 3, SIDE, SIDE);
            Tensor shares = Tensor.allocate(arena, DType.FLOAT32, names.size(), ColourModel.CLASSES.size());
            try (OnnxTensor input = shared(runtime, batch);
                    OnnxTensor output = shared(runtime, shares)) {
                for (int k = 0; k < names.size(); k++) {
                    letterboxed(args.length == 0 ? flag(k) : read(args[k])).copyTo(batch.select(0, k));
                }
                // The second map pins the output, so the model writes into Weft's tensor.
                model.run(Map.of("batch", input), Map.of("shares", output)).close();
            }

            Reduction.Ranked best = Reductions.topK(arena, shares, -1, 3);
            for (int k = 0; k < names.size(); k++) {
                System.out.print(names.get(k) + ":");
                for (int place = 0; place < 3; place++) {
                    String name = ColourModel.CLASSES.get((int) best.indices().getLong(k, place));
                    System.out.print(" " + Math.round(100 * best.values().getFloat(k, place)) + "% " + name);
                }
                System.out.println();
            }
        }
    }

    /** From uint8[height, width, channels] to float32[RGB, SIDE, SIDE], between bars of the mean colour. */
    static Formula letterboxed(Tensor picture) {
        double scale = (double) SIDE / Math.max(picture.extent(0), picture.extent(1));
        long height = Math.max(1, Math.round(scale * picture.extent(0)));
        long width = Math.max(1, Math.round(scale * picture.extent(1)));
        return Formula.of(picture.slice("..., :3")) // drops any alpha
                .resize(Filter.BILINEAR, height, width)
                .subtract(ColourModel.MEAN) // broadcasts one grey channel to three
                .divide(ColourModel.DEVIATION)
                .permute(2, 0, 1)
                .pad(1, (SIDE - height) / 2, (SIDE - height + 1) / 2, 0)
                .pad(2, (SIDE - width) / 2, (SIDE - width + 1) / 2, 0);
    }

    /** ONNX Runtime uses a direct buffer in place, so close the result before the tensor's arena. */
    private static OnnxTensor shared(OrtEnvironment runtime, Tensor floats) throws OrtException {
        return OnnxTensor.createTensor(
                runtime, floats.asFloatBuffer(), floats.shape().toArray());
    }

    private static Tensor read(String file) throws IOException {
        Tensor picture = Images.read(Path.of(file));
        if (picture.dtype() != DType.UINT8) {
            throw new IOException(file + " holds " + picture.dtype() + ", and the model takes uint8");
        }
        return picture;
    }

    private static Tensor flag(int number) {
        return number == 0
                ? ColourModel.stripes(480, 160, "red", "red", "white", "red")
                : ColourModel.stripes(896, 168, "blue", "yellow", "blue", "blue");
    }
}
