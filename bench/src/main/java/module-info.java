import org.jspecify.annotations.NullMarked;

/** The JMH suites, the race against other libraries, and the tuner. */
@NullMarked
@SuppressWarnings("requires-automatic") // JMH has no module descriptor
module dev.weft.bench {
    requires dev.weft.images;
    requires dev.weft.memory;
    requires com.google.gson;
    requires info.picocli;
    requires java.desktop;
    requires java.management;
    requires jmh.core;
    requires static jdk.incubator.vector;
    requires static org.jspecify;

    exports dev.weft.bench to
            dev.weft.cli;

    opens dev.weft.bench.race to
            com.google.gson;
    opens dev.weft.bench.suite to
            com.google.gson;
    opens dev.weft.bench.workload to
            com.google.gson;
    opens dev.weft.bench.tune to
            com.google.gson;
    opens dev.weft.bench to
            info.picocli;
}
