package dev.weft.bench.workload;

import java.util.Locale;

/** What a workload does with its tensor. */
public enum Op {
    COPY,
    WRITE,
    TAKE,
    PUT,
    ADD,
    SELECT,
    COMPUTE,
    PREPROCESS,
    DEQUANTIZE;

    /** Whether it works out values that libraries may round differently. A dequantize has one right answer. */
    public boolean computes() {
        return this == COMPUTE || this == PREPROCESS;
    }

    boolean isIndexed() {
        return this == TAKE || this == PUT || this == ADD;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
