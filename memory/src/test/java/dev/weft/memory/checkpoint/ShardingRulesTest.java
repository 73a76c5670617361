package dev.weft.memory.checkpoint;

import static dev.weft.memory.checkpoint.Models.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.weft.views.Shape;
import dev.weft.views.mesh.DeviceMesh;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShardingRulesTest {
    /** The placements of 6×4 tensors over dp and tp, in the order of their names. */
    private static List<String> place(ShardingRules rules, String... names) {
        return Placer.place(
                        rules,
                        Stream.of(names)
                                .map(name -> Weight.entry(name, "F32", Shape.of(6, 4)))
                                .toList(),
                        DeviceMesh.parse("dp=2, tp=2"),
                        ModelConfig.in(Path.of("absent")))
                .stream()
                .map(weight -> weight.sharding().placements().toString())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "*.q tp=shard(0, ratios=2:1), dp=shard(1)\n* replicate",
                "\uFEFF*.q tp=shard(0, ratios=2:1), dp=shard(1)\r\n\r\n* replicate\r\n",
                "# é\r\t*.q\u00a0 tp = shard ( 0 , ratios = 2:1 )\tdp=shard(1)  # why\r  *  tp=replicate ",
                "*.Q TP=Shard(0, RATIOS=2:1),DP=S(1),\nOptional x Replicate()\n* REPLICATE",
                "a.q dp=shard(1) tp=shard(0,ratios=2:1)\noptional a.* tp=shard(0)\nb replicate\n* tp=shard(0)"
            })
    void everySpellingGivesTheSameRules(String text, @TempDir Path folder) throws IOException {
        ShardingRules rules = ShardingRules.read(Files.writeString(folder.resolve("rules"), text));
        assertEquals(List.of("[shard(1), shard(0, ratios=2:1)]", "[replicate, replicate]"), place(rules, "a.q", "b"));
        assertEquals(text, rules.toString());
    }

    @Test
    void anotherEncodingIsRefusedInARuleAndHarmlessInAComment(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("rules"), "# é\noptional é tp=shard(0)\n* replicate", ISO_8859_1);
        assertRefused(IllegalArgumentException.class, () -> ShardingRules.read(file), "line 2", "UTF-8");
    }

    @Test
    void letterCaseTellsNamesApartThatDifferInNothingElse() {
        assertEquals(
                List.of("[replicate, shard(1)]", "[replicate, shard(0)]"),
                place(ShardingRules.parse("w tp=shard(0)\nW tp=shard(1)"), "W", "w"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            b                           | line 3: expected a pattern and its placements
            b shard(0)                  | line 3: expected replicate, or a mesh axis and its placement
            b tp=shard(0                | line 3: placement "shard"
            b tp=shard(0) x             | line 3: expected replicate, or a mesh axis
            b tp=shard(0) tp=shard(1)   | line 3: the mesh axis "tp" is given twice
            b tp=shard(0) TP=shard(1)   | line 3: the mesh axis "TP" is given twice
            b pp=shard(0)               | line 3: the mesh dp=2, tp=2 has no axis "pp"
            b tp=shard(2)               | line 3: tensor "b"
            b tp=shard(0, sizes=3:2)    | line 3: tensor "b"
            b tp=shard(0, unit=head)    | line 3: the number "head" is unknown: the input has no config.json
            b tp=shard(0, unit=6)       | line 3: tensor "b": some of 2 ranks would get none of its 1 units of 6
            d replicate                 | line 3: "d" matches no tensor
            a* tp=shard(0)              | line 3: "a*" matches only tensors that earlier rules place
            optional d replicate        | no rule matches "b" and 1 more
            """)
    void aMistakeIsNamedWithItsLine(String line, String cause) {
        assertRefused(
                IllegalArgumentException.class,
                () -> place(ShardingRules.parse("\na replicate\n" + line), "a", "b", "c"),
                cause);
    }

    @Test
    void aFileThatHoldsNoRulesIsNamed(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("rules");
        assertRefused(IOException.class, () -> ShardingRules.read(file), file + ": cannot read: no such file");
        Files.writeString(file, "* replicate", UTF_16);
        assertRefused(IOException.class, () -> ShardingRules.read(file), "UTF-8");
        Files.writeString(file, "#".repeat((1 << 20) + 1));
        assertRefused(IOException.class, () -> ShardingRules.read(file), "limit of 1 MiB");
        Files.writeString(file, "\n?");
        assertRefused(IllegalArgumentException.class, () -> ShardingRules.read(file), file + ", line 2");
    }

    @Property(seed = "1", tries = 2000)
    void aPatternMatchesAsItsRegularExpressionDoes(
            @ForAll @Chars({'a', 'b', '*'}) @StringLength(max = 6) String pattern,
            @ForAll @Chars({'a', 'b'}) @StringLength(max = 6) String name) {
        assertEquals(name.matches(pattern.replace("*", ".*")), Glob.of(pattern).matches(name));
    }

    @Test
    void manyStarsDoNotBacktrack() {
        assertFalse(Glob.of("*a".repeat(1000) + "*b*").matches("a".repeat(100_000)));
    }
}
