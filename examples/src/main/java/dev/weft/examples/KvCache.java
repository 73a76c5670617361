package dev.weft.examples;

import static dev.weft.views.Slice.all;
import static dev.weft.views.Slice.at;
import static dev.weft.views.Slice.ellipsis;
import static dev.weft.views.Slice.range;

import dev.weft.memory.DType;
import dev.weft.memory.Indexing;
import dev.weft.memory.Tensor;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The keys and values of one attention layer, with grouped-query heads and a sequence for each beam. */
final class KvCache {
    private final int queryHeads;
    private final int kvHeads;
    private final Tensor store; // bfloat16[key or value, beam, head, token, d]
    private long length;

    KvCache(Arena arena, int beams, int queryHeads, int kvHeads, int capacity, int headSize) {
        this.queryHeads = queryHeads;
        this.kvHeads = kvHeads;
        this.store = Tensor.allocate(arena, DType.BFLOAT16, 2, beams, kvHeads, capacity, headSize);
    }

    public static void main(String[] args) {
        try (Arena arena = Arena.ofConfined()) {
            KvCache cache = new KvCache(arena, 2, 4, 2, 16, 2);
            Tensor projected = Tensor.wrap(IntStream.range(0, 128).toArray(), 2, 4, 16); // stands in for a model

            System.out.println(
                    "prompt: queries " + cache.append(projected.slice(":, :3")).describe());
            cache.reorder(1, 1);
            System.out.println("next token: queries "
                    + cache.append(projected.slice(":, 3:")).describe());
            System.out.println("keys[0, :, :, 0]: " + cache.keys().slice("0, :, :, 0"));
        }
    }

    /**
     * Splits a fused projection [beam, token, all heads of Q, then of K, then of V], and stores its keys and values.
     * Returns its queries, as a view [beam, head, token, d].
     */
    Tensor append(Tensor qkv) {
        Tensor heads =
                qkv.rearrange("beam token (head d) -> beam head token d", Map.of("head", queryHeads + 2 * kvHeads));
        List<Tensor> parts = heads.splitAt(1, queryHeads);
        Tensor keysAndValues =
                parts.get(1).rearrange("beam (kv head) token d -> kv beam head token d", Map.of("kv", 2));

        long end = length + qkv.shape().extent(1);
        keysAndValues.castTo(tokens(length, end)); // past the capacity, the shapes differ and nothing is written
        length = end;
        return parts.get(0);
    }

    /** The keys so far, as a view [beam, query head, token, d]. */
    Tensor keys() {
        return forEachQueryHead(tokens(0, length).slice(at(0)));
    }

    /** The values so far, likewise. */
    Tensor values() {
        return forEachQueryHead(tokens(0, length).slice(at(1)));
    }

    /** Lets beam i continue from what beam {@code parents[i]} has seen. */
    void reorder(int... parents) {
        Tensor filled = tokens(0, length);
        Indexing.take(filled, 1, Tensor.wrap(parents), filled);
    }

    private Tensor tokens(long start, long end) {
        return store.slice(ellipsis(), range(start, end), all());
    }

    /** The query heads of a group all see the same memory. */
    private Tensor forEachQueryHead(Tensor heads) {
        return heads.repeat("beam head token d -> beam (head group) token d", Map.of("group", queryHeads / kvHeads));
    }
}
