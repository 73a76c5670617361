package dev.weft.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Runs targets under Jazzer, one after another and each in a JVM of its own. */
public final class Campaign {
    static final String SEEDS_PROPERTY = "weft.fuzz.seeds";
    static final String CORPUS_PROPERTY = "weft.fuzz.corpus";

    /** Copies only check what was parsed, and their branches would draw the fuzzer away from the parsers. */
    private static final String GUIDING_CODE = String.join(
            ":",
            "dev.weft.views.**",
            "dev.weft.memory.Np*",
            "dev.weft.memory.Safetensors",
            "dev.weft.memory.Gguf*",
            "dev.weft.memory.DType",
            "dev.weft.memory.file.**",
            "dev.weft.memory.checkpoint.**",
            "dev.weft.memory.machine.Profile",
            "com.google.gson.stream.**");

    private final String name;
    private final Path seeds;
    private final Path work;
    private final Path log;

    private Campaign(Path module, String name) {
        this.name = name;
        this.seeds = module.resolve("seeds");
        this.work = module.resolve("work").resolve(name);
        this.log = work.resolve("log.txt");
    }

    /** Takes the module's folder, then the user's arguments. Exits with 1 after a find, and 2 after a wrong call. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<String> names = arguments.length < 2 || arguments[1].equals("all")
                ? Target.NAMES
                : List.of(arguments[1].split(",", -1));
        if (arguments.length != 3 || !Target.NAMES.containsAll(names) || !arguments[2].matches("[1-9]\\d{0,7}")) {
            System.err.println("Usage: weft fuzz TARGETS SECONDS\nTARGETS is all, or some of "
                    + String.join(",", Target.NAMES) + ". Each runs for SECONDS.");
            System.exit(2);
        }
        boolean clean = true;
        for (String name : names) {
            clean &= new Campaign(Path.of(arguments[0]), name).run(arguments[2]);
        }
        System.exit(clean ? 0 : 1);
    }

    private boolean run(String seconds) throws IOException, InterruptedException {
        Files.createDirectories(work.resolve("corpus"));
        Files.createDirectories(work.resolve("finds"));
        System.out.println(name + ": fuzzing for " + seconds + " s, with the log in " + log);
        Process jazzer = new ProcessBuilder(command(seconds))
                .directory(work.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(jazzer::destroy));
        boolean clean = jazzer.waitFor() == 0;
        String output = Files.readString(log, ISO_8859_1);
        System.out.printf(
                "%s: %s runs, %s a second, %s edges covered, %s inputs in the corpus%s%n",
                name,
                last("number_of_executed_units: *(\\d+)", output).orElse("no"),
                last("average_exec_per_sec: *(\\d+)", output).orElse("0"),
                last(" cov: (\\d+)", output).orElse("no"),
                last(" corp: (\\d+)", output).orElse("no"),
                clean ? ", no find" : "");
        if (!clean) {
            reportFind(output);
        }
        return clean;
    }

    private List<String> command(String seconds) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:MaxDirectMemorySize=64m",
                "-XX:+UseSerialGC",
                "-XX:-OmitStackTraceInFastThrow",
                "-XX:+EnableDynamicAgentLoading",
                "--add-modules=jdk.incubator.vector",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Dweft.profile=",
                "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"),
                "-D" + SEEDS_PROPERTY + "=" + seeds.resolve(name + ".txt"),
                "-D" + CORPUS_PROPERTY + "=corpus",
                "--class-path=" + System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + Entry.class.getName(),
                "--target_args=" + name,
                "--instrumentation_includes=" + GUIDING_CODE,
                "--custom_hook_includes=" + GUIDING_CODE,
                "--reproducer_path=" + System.getProperty("java.io.tmpdir"),
                "-dict=" + seeds.resolve(name + ".dict"),
                "-artifact_prefix=finds/",
                "-max_total_time=" + seconds,
                "-max_len=4096",
                "-timeout=5",
                "-rss_limit_mb=1024",
                "-print_final_stats=1",
                "corpus");
    }

    private void reportFind(String output) throws IOException {
        Optional<Path> find = last("Test unit written to (\\S+)", output).map(work::resolve);
        if (find.isEmpty()) {
            System.out.println(name + ": FAILED without an input; see " + log);
            return;
        }
        String cause =
                last("(?:== Java Exception:|ERROR: libFuzzer:) (.*)", output).orElse("see the log");
        System.out.println(name + ": FOUND " + cause);
        System.out.println("  The input is " + find.get());
        System.out.println("  Add it to " + seeds.resolve(name + ".txt") + ", after a + if it must be accepted:");
        System.out.println(new Seed(Files.readAllBytes(find.get()), false));
    }

    private static Optional<String> last(String regex, String output) {
        return Pattern.compile(regex)
                .matcher(output)
                .results()
                .reduce((_, later) -> later)
                .map(found -> found.group(1));
    }
}
