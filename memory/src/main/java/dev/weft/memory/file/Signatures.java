package dev.weft.memory.file;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;

/** Tells from its first bytes what a file is, once a reader has refused it. No format is ever chosen by them. */
final class Signatures {
    /** How many bytes are looked at. */
    static final int LENGTH = 64;

    private record Signature(Pattern start, String meaning) {
        Signature(String start, String meaning) {
            this(Pattern.compile(start, Pattern.DOTALL), meaning);
        }
    }

    private static final List<Signature> KNOWN = List.of(
            new Signature("version https://git-lfs", "it is a Git LFS pointer; get the data with git lfs pull"),
            new Signature("PK\\x03\\x04", "it is a zip archive, as an npz file or a checkpoint of torch.save is"),
            new Signature("\\x93NUMPY", "it is an npy file"),
            new Signature("GGUF", "it is a GGUF file"),
            new Signature("lmgg|fmgg|tjgg", "it is a GGML file, of a format from before GGUF"),
            new Signature("\\x89HDF", "it is an HDF5 file"),
            new Signature("\\x1f\\x8b\\x08", "it is compressed with gzip"),
            new Signature(".{4}\\x00{4}\\{", "it is a safetensors file"),
            new Signature(
                    "(.{4}\\x00{4})?\\xef\\xbb\\xbf", "it has a byte-order mark, as if it had been saved as text"),
            new Signature("\\x80[\\x02-\\x05]", "it is a Python pickle, which is never unpickled"),
            new Signature("(?i)\\s*<(!doctype|html|\\?xml)", "it is a web page, as a failed download leaves"),
            new Signature("\\s*\\{\\s*\"", "it is JSON text"),
            new Signature("\\x00{16}", "it starts with zeros, as an unfinished download may"));

    private Signatures() {}

    static byte[] startOf(FileChannel channel) throws IOException {
        return Channels.newInputStream(channel.position(0)).readNBytes(LENGTH);
    }

    /** Says that a file is not of the format that was expected, and what it is instead if that is known. */
    static IOException notA(String format, byte[] start, String otherwise) {
        String text = new String(start, StandardCharsets.ISO_8859_1);
        String cause = KNOWN.stream()
                .filter(signature -> signature.start().matcher(text).lookingAt())
                .map(Signature::meaning)
                .findFirst()
                .orElse(otherwise);
        return new IOException(start.length == 0 ? "the file is empty" : "not " + format + ": " + cause);
    }
}
