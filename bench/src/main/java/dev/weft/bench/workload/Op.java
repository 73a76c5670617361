package dev.weft.bench.workload;

import java.util.Locale;

/** What a workload does with its tensor. */
public enum Op {
    COPY,
    WRITE,
    TAKE,
    PUT,
    ADD,
    SELECT;

    boolean isIndexed() {
        return this == TAKE || this == PUT || this == ADD;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
