package dev.weft.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Reads workload files: UTF-8, with one JSON object a line. */
public final class Workloads {
    private Workloads() {}

    /** A file in this module's resources. */
    public static List<Workload> builtIn(String name) throws IOException {
        return read(
                name,
                Objects.requireNonNull(Workloads.class.getResourceAsStream("/dev/weft/bench/" + name)),
                ClassPath.NONE);
    }

    public static List<Workload> read(Path file, ClassPath classPath) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IllegalArgumentException(file + ": a folder, not a workload file");
        }
        if (!Files.isReadable(file)) {
            throw new IllegalArgumentException(file + (Files.exists(file) ? ": permission denied" : ": no such file"));
        }
        return read(file.toString(), Files.newInputStream(file), classPath);
    }

    /** The workloads with these ids, in the file's order. A name that is no id stands for a whole family, or else an op. */
    public static List<Workload> only(List<Workload> all, List<String> names) {
        List<String> known = all.stream().map(Workload::id).toList();
        Set<String> wanted = new HashSet<>();
        for (String typed : names) {
            String name = known.contains(typed) ? typed : typed.strip();
            List<String> ids = known.contains(name) ? List.of(name) : ids(all, Workload::family, name);
            if (ids.isEmpty()) {
                ids = ids(all, workload -> workload.op().toString(), name);
            }
            if (ids.isEmpty()) {
                throw new IllegalArgumentException("no workload has the id \"" + name + "\"; the ids are " + known);
            }
            wanted.addAll(ids);
        }
        return all.stream().filter(workload -> wanted.contains(workload.id())).toList();
    }

    private static List<String> ids(List<Workload> all, Function<Workload, String> group, String name) {
        return all.stream()
                .filter(workload -> group.apply(workload).equals(name))
                .map(Workload::id)
                .toList();
    }

    private static List<Workload> read(String name, InputStream bytes, ClassPath classPath) throws IOException {
        Map<String, Workload> byId = new LinkedHashMap<>();
        int number = 0;
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(bytes, UTF_8.newDecoder()))) {
            for (String line; (line = reader.readLine()) != null; ) {
                number++;
                String text = line.startsWith("\uFEFF") ? line.substring(1) : line;
                if (text.isBlank()) {
                    continue;
                }
                Workload workload = Workload.parse(text, classPath);
                if (byId.putIfAbsent(workload.id(), workload) != null) {
                    throw new IllegalArgumentException("an earlier line has the id \"" + workload.id() + "\"");
                }
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new IllegalArgumentException(name + ", line " + number + ": " + e.getMessage(), e);
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(name + ": not UTF-8 text", e);
        }
        if (byId.isEmpty()) {
            throw new IllegalArgumentException(name + ": the file has no workloads");
        }
        return List.copyOf(byId.values());
    }
}
