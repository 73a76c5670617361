package dev.weft.memory.file;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import dev.weft.memory.machine.Quotes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Streams JSON of a known form. It builds no tree, converts no value to another kind, and refuses a repeated key. */
public final class StrictJson {
    /** Reads the value of a key. */
    @FunctionalInterface
    public interface Member {
        void read(String key) throws IOException;
    }

    /** Reads one value. */
    @FunctionalInterface
    public interface Document<T> {
        T read(StrictJson json) throws IOException;
    }

    private final JsonReader reader;

    private StrictJson(InputStream in) {
        reader = new JsonReader(new InputStreamReader(in, StandardCharsets.UTF_8.newDecoder()));
        reader.setStrictness(Strictness.STRICT);
    }

    /** Reads all of a text. Messages call it {@code subject}, and give the place of the fault. */
    public static <T> T read(String subject, InputStream in, Document<T> document) throws IOException {
        StrictJson json = new StrictJson(in);
        try {
            T value = document.read(json);
            json.expect(JsonToken.END_DOCUMENT);
            return value;
        } catch (CharacterCodingException e) {
            throw new IOException(subject + " is not valid UTF-8", e);
        } catch (MalformedJsonException | EOFException e) {
            throw new IOException(subject + " is not valid JSON, or nests too deeply, at " + json.place(), e);
        } catch (IllegalArgumentException e) {
            throw new IOException(subject + " is refused at " + json.place() + ": " + e.getMessage(), e);
        }
    }

    public void object(Member member) throws IOException {
        expect(JsonToken.BEGIN_OBJECT);
        reader.beginObject();
        Set<String> keys = new HashSet<>();
        while (reader.hasNext()) {
            String key = Names.requireUnicode(reader.nextName());
            if (!keys.add(key)) {
                throw new IllegalArgumentException("the key " + Quotes.quote(key) + " appears twice");
            }
            member.read(key);
        }
        reader.endObject();
    }

    public String string() throws IOException {
        expect(JsonToken.STRING);
        return Names.requireUnicode(reader.nextString());
    }

    /** An array of at most {@code limit} whole numbers, none negative. */
    public long[] counts(int limit) throws IOException {
        return array(limit, "numbers", StrictJson::count).stream()
                .mapToLong(Long::longValue)
                .toArray();
    }

    /** An array of at most {@code limit} strings. */
    public List<String> strings(int limit) throws IOException {
        return array(limit, "strings", StrictJson::string);
    }

    private <T> List<T> array(int limit, String kind, Document<T> item) throws IOException {
        expect(JsonToken.BEGIN_ARRAY);
        reader.beginArray();
        List<T> items = new ArrayList<>();
        while (reader.hasNext()) {
            if (items.size() == limit) {
                throw new IllegalArgumentException("the array is past the limit of " + limit + " " + kind);
            }
            items.add(item.read(this));
        }
        reader.endArray();
        return items;
    }

    public long count() throws IOException {
        expect(JsonToken.NUMBER);
        String digits = reader.nextString();
        try {
            if (!digits.startsWith("-")) {
                return Long.parseLong(digits);
            }
        } catch (NumberFormatException _) {
            // Refused below, as a negative number is.
        }
        throw new IllegalArgumentException(Quotes.excerpt(digits) + " is no whole number from 0 to 2^63 - 1");
    }

    boolean at(JsonToken token) throws IOException {
        return reader.peek() == token;
    }

    public void skip() throws IOException {
        reader.skipValue();
    }

    private void expect(JsonToken token) throws IOException {
        if (!at(token)) {
            throw new IllegalArgumentException("expected " + kind(token) + ", and found " + kind(reader.peek()));
        }
    }

    private static String kind(JsonToken token) {
        return switch (token) {
            case BEGIN_OBJECT -> "an object";
            case BEGIN_ARRAY -> "an array";
            case NULL -> "null";
            default -> "a " + token.name().toLowerCase(Locale.ROOT);
        };
    }

    private String place() {
        return Quotes.quote(reader.getPreviousPath());
    }
}
