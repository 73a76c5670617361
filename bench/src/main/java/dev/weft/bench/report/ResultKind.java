package dev.weft.bench.report;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the commands write, and how to know an earlier result of each kind. */
public enum ResultKind {
    BENCH_TIMES("result of weft bench"),
    RACE_TIMES("list of a race's times"),
    RACE_TABLE("table of a race"),
    RACE_CHART("chart of a race"),
    PROFILE("tuning profile");

    private final String description;

    ResultKind(String description) {
        this.description = description;
    }

    String description() {
        return description;
    }

    boolean matches(String text) {
        return switch (this) {
            case BENCH_TIMES -> lines(text).allMatch(line -> isTime(line, false));
            case RACE_TIMES -> lines(text).allMatch(line -> isTime(line, true));
            case RACE_TABLE ->
                has(text, "\\A.*-bit vectors; JDK .*\\s+\\| workload ")
                        && lines(text).skip(1).allMatch(line -> has(line, "^(\\| |- |Weft .*, by family:)"));
            case RACE_CHART -> text.startsWith("<svg ") && text.contains(">speed as a share of memcpy's");
            case PROFILE ->
                Stream.of("version", "cpu", "jdk").allMatch(key -> has(text, "(?im)^\\h*" + key + "[\\h=:]"));
        };
    }

    private static Stream<String> lines(String text) {
        return text.lines().filter(line -> !line.isBlank());
    }

    private static boolean has(String text, String pattern) {
        return Pattern.compile(pattern).matcher(text).find();
    }

    private static boolean isTime(String line, boolean withPeers) {
        try {
            return JsonParser.parseString(line) instanceof JsonObject time
                    && time.has("id")
                    && time.has("seconds")
                    && time.has("peers") == withPeers;
        } catch (JsonParseException _) {
            return false;
        }
    }
}
