package dev.weft.examples;

import dev.weft.memory.Formula;
import dev.weft.memory.Gguf;
import dev.weft.memory.Indexing;
import dev.weft.memory.Reductions;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Looks up the embeddings of some tokens in a GGUF model, which may be far larger than the heap. */
final class Embeddings {
    private Embeddings() {}

    public static void main(String[] args) throws IOException {
        if (args.length < 2) {
            System.err.println("usage: Embeddings MODEL.gguf TOKEN...");
            System.exit(2);
        }
        List<String> words = List.of(args).subList(1, args.length);
        try (Arena arena = Arena.ofConfined()) {
            Gguf model = Gguf.map(Path.of(args[0]), arena);
            // Both stay in the file: the list decodes a token when it is asked for one, and the formula a row.
            List<String> vocabulary = model.value("tokenizer.ggml.tokens").asStrings();
            Formula table = model.formula("token_embd.weight");
            System.out.println("table: " + model.info("token_embd.weight"));

            int[] ids = words.stream().mapToInt(word -> idOf(word, vocabulary)).toArray();
            Tensor rows = Indexing.take(arena, table, 0, Tensor.wrap(ids));
            Tensor cosines = cosinesToFirst(rows, arena);
            for (int k = 0; k < ids.length; k++) {
                String start = Arrays.toString(rows.select(0, k).slice(":4").toFloatArray());
                System.out.printf(
                        Locale.ROOT,
                        "%s: token %d, starts with %s, cosine to the first %.3f%n",
                        words.get(k),
                        ids[k],
                        start,
                        cosines.getFloat(k));
            }
        }
    }

    private static int idOf(String word, List<String> vocabulary) {
        int id = vocabulary.indexOf(word);
        if (id < 0) {
            throw new IllegalArgumentException("the vocabulary has no token \"" + word + "\"");
        }
        return id;
    }

    private static Tensor cosinesToFirst(Tensor rows, Arena arena) {
        Formula x = Formula.of(rows);
        Formula lengths = Formula.of(Reductions.sum(arena, x.multiply(x), 1)).sqrt();
        Formula products = Formula.of(Reductions.sum(arena, x.multiply(x.select(0, 0)), 1));
        return products.divide(lengths.multiply(lengths.select(0, 0))).copy(arena);
    }
}
