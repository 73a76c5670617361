package dev.weft.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The oracle keeps each beam's rows of the projection in a list. Integers below 256 are exact in bfloat16. */
class KvCacheTest {
    private static final int BEAMS = 3;
    private static final int HEAD_SIZE = 5;

    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @CsvSource({"4, 4", "6, 2", "3, 1"})
    void agreesWithListsOfRows(int queryHeads, int kvHeads) {
        KvCache cache = new KvCache(Arena.ofAuto(), BEAMS, queryHeads, kvHeads, 9, HEAD_SIZE);
        int width = (queryHeads + 2 * kvHeads) * HEAD_SIZE;
        List<List<int[]>> seen = emptyBeams();
        for (int tokens : new int[] {4, 1, 1, 3}) {
            int[] qkv = random.ints((long) BEAMS * tokens * width, -255, 256).toArray();
            List<List<int[]>> fresh = emptyBeams();
            for (int row = 0; row < BEAMS * tokens; row++) {
                int[] values = Arrays.copyOfRange(qkv, row * width, (row + 1) * width);
                fresh.get(row / tokens).add(values);
                seen.get(row / tokens).add(values);
            }
            assertHeads(fresh, 0, 1, queryHeads, cache.append(Tensor.wrap(qkv, BEAMS, tokens, width)));
            assertHeads(seen, queryHeads, queryHeads / kvHeads, queryHeads, cache.keys());
            assertHeads(seen, queryHeads + kvHeads, queryHeads / kvHeads, queryHeads, cache.values());

            int[] parents = tokens == 1 ? new int[] {2, 0, 0} : new int[] {1, 2, 0};
            cache.reorder(parents);
            List<List<int[]>> reordered = new ArrayList<>();
            for (int parent : parents) {
                reordered.add(new ArrayList<>(seen.get(parent)));
            }
            seen = reordered;
            assertHeads(seen, queryHeads, queryHeads / kvHeads, queryHeads, cache.keys());
        }
    }

    @Test
    void refusesTokensPastItsCapacity() {
        KvCache cache = new KvCache(Arena.ofAuto(), 1, 1, 1, 3, 1);
        Tensor twoTokens = Tensor.wrap(new float[6], 1, 2, 3);
        cache.append(twoTokens);
        assertThrows(IndexOutOfBoundsException.class, () -> cache.append(twoTokens));
        assertEquals(Shape.of(1, 1, 2, 1), cache.keys().shape());
    }

    @Test
    void printsWhatTheSecondBeamSaw() {
        assertEquals("""
                queries of the prompt: int32[2, 4, 3, 2]
                keys: bfloat16[2, 4, 4, 2]
                keys[0, :, :, 0]: bfloat16[4, 4]
                [[ 72.  88. 104.  56.]
                 [ 72.  88. 104.  56.]
                 [ 74.  90. 106.  58.]
                 [ 74.  90. 106.  58.]]
                """, Console.outputOf(() -> KvCache.main(new String[0])));
    }

    private static List<List<int[]>> emptyBeams() {
        return Stream.<List<int[]>>generate(ArrayList::new).limit(BEAMS).toList();
    }

    private static void assertHeads(List<List<int[]>> rows, int firstHead, int group, int heads, Tensor actual) {
        int tokens = rows.getFirst().size();
        assertEquals(Shape.of(BEAMS, heads, tokens, HEAD_SIZE), actual.shape());
        for (int beam = 0; beam < BEAMS; beam++) {
            for (int head = 0; head < heads; head++) {
                for (int token = 0; token < tokens; token++) {
                    for (int d = 0; d < HEAD_SIZE; d++) {
                        int expected = rows.get(beam).get(token)[(firstHead + head / group) * HEAD_SIZE + d];
                        assertEquals(expected, actual.getInt(beam, head, token, d));
                    }
                }
            }
        }
    }
}
