package dev.weft.bench.workload;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/** Where a user's layout classes are: folders and jars, written as for {@code java -cp}. Weft's own classes come first. */
public final class ClassPath {
    public static final ClassPath NONE = new ClassPath("", ClassPath.class.getClassLoader());

    /** Marks the frames of a user's code in a stack trace. */
    static final String LOADER_NAME = "layouts";

    /** A second loader would make second classes, for which Weft and the JIT would compile everything again. */
    private static final Map<String, ClassPath> OPENED = new ConcurrentHashMap<>();

    private final String text;
    private final ClassLoader loader;

    private ClassPath(String text, ClassLoader loader) {
        this.text = text;
        this.loader = loader;
    }

    /** Refuses an entry that is no folder or jar, which Java would skip in silence. */
    public static ClassPath of(String text) {
        return text.isEmpty() ? NONE : OPENED.computeIfAbsent(text, ClassPath::open);
    }

    private static ClassPath open(String text) {
        List<URL> urls = new ArrayList<>();
        for (String entry : text.split(File.pathSeparator, -1)) {
            try {
                for (Path path : expanded(entry)) {
                    urls.add(checked(path).toUri().toURL());
                }
            } catch (IOException e) {
                throw refused(entry, "cannot be read (" + e + ")");
            }
        }
        return new ClassPath(text, new URLClassLoader(LOADER_NAME, urls.toArray(URL[]::new), NONE.loader));
    }

    private static List<Path> expanded(String entry) throws IOException {
        if (!entry.equals("*") && !entry.endsWith("/*") && !entry.endsWith(File.separator + "*")) {
            return List.of(Path.of(entry));
        }
        try (Stream<Path> files = Files.list(checked(Path.of(entry.substring(0, entry.length() - 1))))) {
            return files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }

    private static Path checked(Path path) throws IOException {
        if (!Files.exists(path)) {
            throw refused(path, "does not exist");
        }
        if (!Files.isDirectory(path)) {
            try {
                new JarFile(path.toFile()).close();
            } catch (ZipException _) {
                throw refused(path, "is neither a jar nor a folder of compiled classes");
            }
        }
        return path;
    }

    private static IllegalArgumentException refused(Object entry, String cause) {
        return new IllegalArgumentException("\"" + entry + "\" on the class path " + cause);
    }

    /** Loads a class without initialising it. A nested class may follow a dot, as in Java source, or a dollar sign. */
    Class<?> load(String name) {
        StringBuilder binaryName = new StringBuilder(name);
        while (true) {
            try {
                return Class.forName(binaryName.toString(), false, loader);
            } catch (ClassNotFoundException _) {
                int dot = binaryName.lastIndexOf(".");
                if (dot < 0) {
                    throw new IllegalArgumentException("the class " + name + " is not found"
                            + (text.isEmpty()
                                    ? "; name its folder or jar with --class-path"
                                    : " on the class path \"" + text + "\"; a name starts with its package"));
                }
                binaryName.setCharAt(dot, '$');
            }
        }
    }

    /** The text from which another JVM makes the same. */
    @Override
    public String toString() {
        return text;
    }
}
