package dev.weft.bench.race;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.bench.workload.Digest;
import dev.weft.bench.workload.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The peers in a Python process, which sleeps between its turns. {@code peers.py} describes the requests.
 *
 * @param missing why each peer that was asked for and is not among the names could not be loaded
 */
public record PythonPeers(List<String> names, Map<String, String> missing, Child child) implements Peers {
    public static final List<String> ALL = List.of("NumPy", "PyTorch", "XLA", "OpenCV", "oneDNN", "ggml");

    /** The peers that a user named, in their usual spelling and order. */
    public static List<String> named(List<String> typed) {
        for (String name : typed) {
            if (ALL.stream().noneMatch(name.strip()::equalsIgnoreCase)) {
                throw new IllegalArgumentException("no peer is named \"" + name + "\"; the peers are " + ALL);
            }
        }
        return ALL.stream()
                .filter(peer -> typed.stream().map(String::strip).anyMatch(peer::equalsIgnoreCase))
                .toList();
    }

    /** Starts those of the peers that this Python has. */
    public static PythonPeers start(String python, int threads, List<String> wanted) throws IOException {
        Child child = Child.python(
                python,
                "peers.py",
                Stream.concat(Stream.of(threads), wanted.stream()).toArray());
        try {
            Map<String, String> missing =
                    texts(JsonParser.parseString(child.receive()).getAsJsonObject());
            return new PythonPeers(
                    wanted.stream().filter(name -> !missing.containsKey(name)).toList(), missing, child);
        } catch (RuntimeException e) {
            child.close();
            throw e;
        }
    }

    @Override
    public Offer prepare(Workload workload) {
        JsonObject reply = ask("{\"prepare\": " + workload.json() + "}");
        List<Form> forms = new ArrayList<>();
        for (JsonElement element : reply.getAsJsonArray("forms")) {
            JsonObject form = element.getAsJsonObject();
            int number = forms.size();
            List<Double> sample = form.getAsJsonArray("sample").asList().stream()
                    .map(JsonElement::getAsDouble)
                    .toList();
            forms.add(new Form(
                    form.get("peer").getAsString(),
                    form.get("name").getAsString(),
                    new Digest(form.get("crc32").getAsLong(), sample),
                    length -> turn(number, length)));
        }
        return new Offer(forms, texts(reply.getAsJsonObject("notes")));
    }

    private static Map<String, String> texts(JsonObject object) {
        Map<String, String> texts = new LinkedHashMap<>();
        object.asMap().forEach((peer, text) -> texts.put(peer, text.getAsString()));
        return texts;
    }

    private double turn(int form, Duration length) {
        return ask("{\"turn\": " + form + ", \"seconds\": " + length.toNanos() / 1e9 + "}")
                .get("seconds")
                .getAsDouble();
    }

    private JsonObject ask(String request) {
        child.send(request);
        return JsonParser.parseString(child.receive()).getAsJsonObject();
    }

    @Override
    public void close() {
        child.close();
    }
}
