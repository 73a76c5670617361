package dev.weft.examples;

import dev.weft.memory.DType;
import dev.weft.memory.Indexing;
import dev.weft.memory.Tensor;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The keys and values of one attention layer, with grouped-query heads and a sequence for each beam. */
final class KvCache {
    private static final int KEYS = 0;
    private static final int VALUES = 1;
    private static final int BEAM = 1;
    private static final int TOKEN = 3;

    private final int queryHeads;
    private final int kvHeads;
    private final Tensor store; // bfloat16[KEYS or VALUES, beam, head, token, d]
    private long length;

    KvCache(Arena arena, int beams, int queryHeads, int kvHeads, int capacity, int headSize) {
        this.queryHeads = queryHeads;
        this.kvHeads = kvHeads;
        this.store = Tensor.allocate(arena, DType.BFLOAT16, 2, beams, kvHeads, capacity, headSize);
    }

    public static void main(String[] args) {
        try (Arena arena = Arena.ofConfined()) {
            KvCache cache = new KvCache(arena, 2, 4, 2, 16, 2);
            // In place of a model's projection: 2 beams, 4 tokens, and 4 + 2 + 2 heads of size 2.
            Tensor qkv = Tensor.wrap(IntStream.range(0, 128).toArray(), 2, 4, 16);

            Tensor queries = cache.append(qkv.slice(":, :3")); // the prompt
            cache.reorder(1, 1); // both beams go on from the second
            cache.append(qkv.slice(":, 3:")); // the next token

            Tensor keys = cache.keys();
            System.out.println("queries of the prompt: " + queries.describe());
            System.out.println("keys: " + keys.describe());
            System.out.println("keys[0, :, :, 0]: " + keys.slice("0, :, :, 0"));
        }
    }

    /**
     * Splits a fused projection [beam, token, all heads of Q, then of K, then of V], and stores its keys and values.
     * Returns its queries, as a view [beam, head, token, d].
     */
    Tensor append(Tensor qkv) {
        Tensor heads = qkv.rearrange("beam token (head d) -> beam head token d", Map.of("d", store.extent(-1)));
        List<Tensor> parts = heads.splitAt(1, queryHeads, queryHeads + kvHeads);

        Tensor free = store.narrow(TOKEN, length, qkv.extent(1)); // throws past the capacity
        parts.get(1).castTo(free.select(0, KEYS));
        parts.get(2).castTo(free.select(0, VALUES));
        length += qkv.extent(1);
        return parts.get(0);
    }

    /** The keys so far, as a view [beam, query head, token, d]. */
    Tensor keys() {
        return forEachQueryHead(filled().select(0, KEYS));
    }

    /** The values so far, likewise. */
    Tensor values() {
        return forEachQueryHead(filled().select(0, VALUES));
    }

    /** Lets beam i continue from what beam {@code parents[i]} has seen. */
    void reorder(int... parents) {
        Indexing.take(filled(), BEAM, Tensor.wrap(parents), filled()); // an overlap is safe
    }

    private Tensor filled() {
        return store.narrow(TOKEN, 0, length);
    }

    /** The query heads of a group all see the same memory. */
    private Tensor forEachQueryHead(Tensor heads) {
        return heads.repeat("beam head token d -> beam (head group) token d", Map.of("group", queryHeads / kvHeads));
    }
}
