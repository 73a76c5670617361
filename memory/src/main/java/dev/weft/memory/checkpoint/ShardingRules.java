package dev.weft.memory.checkpoint;

import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.Names;
import dev.weft.memory.file.SafetensorsEntry;
import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.Placement;
import dev.weft.views.mesh.Sharding;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Says by their names how tensors are spread over a mesh. Rules are immutable.
 *
 * {@snippet lang=text :
 * # The first rule that matches a tensor places it.
 * *.q_proj.weight           tp=shard(0)
 * *.o_proj.weight           dp=shard(0), tp=shard(1)
 * optional lm_head.weight   tp=shard(0)
 * *norm.weight              replicate
 * }
 *
 * <p>A line holds a pattern, in which {@code *} stands for any text, and a {@linkplain Placement#parse placement} for
 * some axes of the mesh. The other axes replicate. Letter case matters only where a name fits exactly.
 *
 * <p>So that a typo is noticed, every tensor needs a rule, and every rule must place a tensor, unless it starts with
 * {@code optional} or its pattern is {@code *}.
 */
public final class ShardingRules {
    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern BLANKS = Pattern.compile("[\\s\\h\\v\\uFEFF]+");
    private static final Pattern COMMENT = Pattern.compile("(?:^| )#.*");

    private final String origin;
    private final String text;
    private final List<Rule> rules = new ArrayList<>();

    private ShardingRules(String origin, String text) {
        this.origin = origin;
        this.text = text;
        List<String> lines = text.lines().toList();
        for (int line = 1; line <= lines.size(); line++) {
            String spaced = BLANKS.matcher(lines.get(line - 1)).replaceAll(" ");
            String rule = COMMENT.matcher(spaced).replaceFirst("").strip();
            try {
                if (!rule.isEmpty()) {
                    rules.add(Rule.parse(line, rule));
                }
            } catch (IllegalArgumentException e) {
                throw refusal(line, e);
            }
        }
    }

    /**
     * Reads rules from a text.
     *
     * @throws IllegalArgumentException if a line is neither a rule, a comment nor blank. The message has its number.
     */
    public static ShardingRules parse(String text) {
        return new ShardingRules("rules", text);
    }

    /**
     * Reads rules from a file in UTF-8, with any line ends and with or without a byte order mark.
     *
     * @throws IOException if the file cannot be read, is not such a text, or is past the limit of 1 MiB
     * @throws IllegalArgumentException as {@link #parse} does
     */
    public static ShardingRules read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IOException("the rules are past the limit of 1 MiB");
            }
            String text = new String(bytes, StandardCharsets.UTF_8);
            if (text.contains("\0")) {
                throw new IOException("the rules are not text in UTF-8");
            }
            return new ShardingRules(file.toString(), text);
        } catch (IOException e) {
            throw FileErrors.of("read", file, e);
        }
    }

    /** Spreads each tensor over the mesh. The result is in the order of the names. */
    List<Weight> place(List<SafetensorsEntry> tensors, DeviceMesh mesh) {
        Map<String, Weight> placed = new TreeMap<>();
        for (Rule rule : rules) {
            try {
                apply(rule, tensors, mesh, placed);
            } catch (IllegalArgumentException e) {
                throw refusal(rule.line(), e);
            }
        }
        List<String> left = tensors.stream()
                .map(SafetensorsEntry::name)
                .filter(name -> !placed.containsKey(name))
                .toList();
        if (!left.isEmpty()) {
            throw new IllegalArgumentException(origin + ": no rule matches " + Names.quote(left.getFirst())
                    + (left.size() > 1 ? " and " + (left.size() - 1) + " more" : "")
                    + "; add one, or end with \"* replicate\" to give every rank a copy of the rest");
        }
        return List.copyOf(placed.values());
    }

    private static void apply(Rule rule, List<SafetensorsEntry> tensors, DeviceMesh mesh, Map<String, Weight> placed) {
        Sharding sharding = rule.shardingOver(mesh);
        List<SafetensorsEntry> matches = rule.select(tensors);
        int before = placed.size();
        matches.forEach(tensor -> placed.computeIfAbsent(tensor.name(), _ -> new Weight(tensor, sharding)));
        if (placed.size() == before && !rule.mayPlaceNothing()) {
            throw new IllegalArgumentException(Names.quote(rule.pattern())
                    + (matches.isEmpty() ? " matches no tensor" : " matches only tensors that earlier rules place")
                    + "; correct the line, or start it with \"optional\"");
        }
    }

    private IllegalArgumentException refusal(int line, IllegalArgumentException cause) {
        return new IllegalArgumentException(
                origin + ", line " + line + ": " + Names.visible(String.valueOf(cause.getMessage())), cause);
    }

    /** Returns the text that these rules were read from. */
    @Override
    public String toString() {
        return text;
    }
}
