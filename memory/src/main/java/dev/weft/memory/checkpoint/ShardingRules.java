package dev.weft.memory.checkpoint;

import dev.weft.memory.file.FileErrors;
import dev.weft.memory.machine.Quotes;
import dev.weft.views.mesh.Placement;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Says by their names how tensors are spread over a mesh. Rules are immutable.
 *
 * {@snippet lang=text :
 * # The first rule that matches a tensor places it.
 * *.q_proj.weight           tp=shard(0, unit=head_dim, even)
 * *.o_proj.weight           dp=shard(0), tp=shard(1)
 * optional lm_head.weight   tp=shard(0)
 * *norm.weight              replicate
 * }
 *
 * <p>A line holds a pattern, in which {@code *} stands for any text, and a {@linkplain Placement#parse placement} for
 * some axes of the mesh. The other axes replicate. Letter case matters only where a name fits exactly.
 *
 * <p>A name may stand for a number. Its value comes from the model's {@code config.json}, or from a line such as
 * {@code head_dim = 128}. A quantised layer is placed by the rule for its plain weight, and its scales follow.
 *
 * <p>So that a typo is noticed, every tensor needs a rule, and every rule must place a tensor, unless it starts with
 * {@code optional} or its pattern is {@code *}.
 */
public final class ShardingRules {
    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern BLANKS = Pattern.compile("[\\s\\h\\v\\uFEFF]+");
    private static final Pattern COMMENT = Pattern.compile("(?:^| )#.*");
    private static final Pattern NUMBER = Pattern.compile("(?i)([a-z_]\\w*+) ?= ?(\\d{1,18})");

    private final String origin;
    private final String text;
    private final List<ShardingRule> rules = new ArrayList<>();
    private final Map<String, Long> numbers = new HashMap<>();

    private ShardingRules(String origin, String text) {
        this.origin = origin;
        this.text = text;
        List<String> lines = text.lines().toList();
        for (int line = 1; line <= lines.size(); line++) {
            String spaced = BLANKS.matcher(lines.get(line - 1)).replaceAll(" ");
            String rule = COMMENT.matcher(spaced).replaceFirst("").strip();
            try {
                add(line, rule);
            } catch (IllegalArgumentException e) {
                throw refusal(line, e);
            }
        }
    }

    private void add(int line, String rule) {
        Matcher number = NUMBER.matcher(rule);
        if (number.matches()) {
            if (numbers.put(number.group(1).toLowerCase(Locale.ROOT), Long.parseLong(number.group(2))) != null) {
                throw new IllegalArgumentException("the number " + Quotes.quote(number.group(1)) + " is given twice");
            }
        } else if (!rule.isEmpty()) {
            rules.add(ShardingRule.parse(line, rule));
        }
    }

    /**
     * Reads rules from a text.
     *
     * @throws IllegalArgumentException if a line is neither a rule, a number, a comment nor blank.
     *     The message says which.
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

    List<ShardingRule> lines() {
        return rules;
    }

    /** The value of a name in a placement. */
    long number(String name, ModelConfig config) {
        Long given = numbers.get(name);
        OptionalLong stated = config.number(name);
        if (given != null && stated.orElse(given) != given) {
            throw new IllegalArgumentException(
                    name + " is " + given + " in the rules, and " + stated.getAsLong() + " in config.json");
        }
        return given != null
                ? given
                : stated.orElseThrow(() -> new IllegalArgumentException("the number " + Quotes.quote(name)
                        + " is unknown: " + config.lack() + "; put the model's config.json beside its weights, or"
                        + " add a line such as \"head_dim = 128\" to the rules"));
    }

    IllegalArgumentException unmatched(List<String> names) {
        return new IllegalArgumentException(origin + ": no rule matches " + Quotes.quote(names.getFirst())
                + (names.size() > 1 ? " and " + (names.size() - 1) + " more" : "")
                + "; add one, or end with \"* replicate\" to give every rank a copy of the rest");
    }

    IllegalArgumentException refusal(int line, IllegalArgumentException cause) {
        return new IllegalArgumentException(
                origin + ", line " + line + ": " + Quotes.visible(String.valueOf(cause.getMessage())), cause);
    }

    /** Returns the text that these rules were read from. */
    @Override
    public String toString() {
        return text;
    }
}
