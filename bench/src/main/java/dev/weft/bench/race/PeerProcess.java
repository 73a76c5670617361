package dev.weft.bench.race;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.bench.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Peers in another process, which sleeps between its turns. {@code peers.py} describes the requests. */
public record PeerProcess(List<String> names, Child child) implements Peers {

    @Override
    public Offer prepare(Workload workload) {
        JsonObject reply = ask("{\"prepare\": " + workload.json() + "}");
        List<Form> forms = new ArrayList<>();
        for (JsonElement element : reply.getAsJsonArray("forms")) {
            JsonObject form = element.getAsJsonObject();
            int number = forms.size();
            forms.add(new Form(
                    form.get("peer").getAsString(),
                    form.get("name").getAsString(),
                    form.get("crc32").getAsLong(),
                    length -> turn(number, length)));
        }
        Map<String, String> notes = new HashMap<>();
        reply.getAsJsonObject("notes").asMap().forEach((peer, note) -> notes.put(peer, note.getAsString()));
        return new Offer(forms, notes);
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
