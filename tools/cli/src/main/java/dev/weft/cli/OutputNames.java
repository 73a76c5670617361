package dev.weft.cli;

import java.nio.file.Path;
import java.util.Set;

/** Keeps a command from writing its own format under a name that promises another. */
final class OutputNames {
    /** Endings that name no one format, such as {@code .bin}, {@code .dat} and {@code .tmp}, are left out. */
    private static final Set<String> FOREIGN = Set.of(("csv tsv txt jsonl ndjson xml yaml yml html md xls xlsx ods"
                    + " parquet arrow feather ipc orc avro db sqlite"
                    + " h5 hdf hdf5 nc mat zarr fits nii nrrd dcm mtx rds raw"
                    + " pt pth ckpt pkl pickle joblib onnx pb tflite keras tfrecord msgpack ggml"
                    + " zip gz tgz tar bz2 xz zst lz4 7z"
                    + " svg pdf eps ps exr hdr pbm pgm ppm pnm pfm tga ico jp2 jxl heif"
                    + " wav flac mp3 ogg mp4 mov avi mkv webm")
            .split(" "));

    private OutputNames() {}

    /** For {@code view}. The writer of pictures refuses those that it lacks. */
    static void requireForTensor(Path file) {
        if (FOREIGN.contains(FileFormat.endingOf(file)) || FileFormat.of(file) == FileFormat.GGUF) {
            throw notForTensor(file);
        }
    }

    static IllegalArgumentException notForTensor(Path file) {
        return refusal(file, "; end it in .npy, .npz, .safetensors, .png or .jpg");
    }

    /** For {@code layout --svg}. */
    static void requireForSvg(Path file) {
        String ending = FileFormat.endingOf(file);
        if (!ending.equals("svg")
                && (FOREIGN.contains(ending) || FileFormat.ofEnding(ending).isPresent())) {
            throw refusal(file, "; end it in .svg");
        }
    }

    private static IllegalArgumentException refusal(Path file, String advice) {
        return new IllegalArgumentException(file + ": cannot write: the name stands for the format ."
                + FileFormat.endingOf(file) + ", which this command does not write" + advice);
    }
}
