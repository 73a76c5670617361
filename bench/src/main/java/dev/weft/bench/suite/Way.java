package dev.weft.bench.suite;

import java.util.Locale;

/** Who does the job of a fresh process: the JDK alone, or Weft with or without its stubs. */
enum Way {
    LOOP,
    STUBS,
    JAVA;

    /** Reads the way of this process, which must not have used Weft yet. */
    static Way enter(String name) {
        Way way = valueOf(name);
        if (way == JAVA) {
            System.setProperty("weft.native", "false");
        }
        return way;
    }

    String id(String work) {
        return work + "-" + name().toLowerCase(Locale.ROOT);
    }
}
