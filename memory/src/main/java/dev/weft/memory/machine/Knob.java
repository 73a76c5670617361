package dev.weft.memory.machine;

import java.util.List;
import java.util.Locale;

/**
 * A choice whose best value depends on the machine. Each lists its default for vectors of up to 256 bits, its default
 * for 512 bits, and then the candidates that the tuner tries. A threshold of {@code 1 << 30} means never.
 */
public enum Knob {
    /** The vector width of the kernels that move whole rows. */
    RUN_BITS(256, 512, 128, 256, 512),
    /** The length from which a run goes to the JVM's own copy. */
    BULK_BYTES(384, 1024, 384, 1024, 4096, 1 << 20),
    /** The vector width of casts. */
    CAST_BITS(256, 512, 256, 512),
    /** The vector width of shuffles of 4- and 8-byte elements. */
    SHUFFLE_BITS(256, 512, 128, 256, 512),
    /** The same for 1- and 2-byte elements, whose permutes cross 128 bits cheaply only with AVX-512. */
    NARROW_SHUFFLE_BITS(128, 256, 128, 256, 512),
    /** The vector width of transposes of 4- and 8-byte elements. */
    TRANSPOSE_BITS(256, 512, 128, 256, 512),
    /** The same for 1- and 2-byte elements. */
    NARROW_TRANSPOSE_BITS(128, 256, 128, 256),
    /** How a transpose moves lanes: 0 by skews and blends, 1 by selects from two vectors. */
    TRANSPOSE_FORM(0, 1, 0, 1),
    /** The most source lines in one step of a transpose whose target lines share cache sets. */
    TRANSPOSE_ROWS(16, 16, 8, 16, 32),
    /** The vector width of formulas. */
    FORMULA_BITS(256, 512, 128, 256, 512),
    /** The widest vectors of the native stubs, as far as the CPU has them. */
    NATIVE_BITS(512, 512, 256, 512),
    /** The job, in bytes read and written, from which a transpose goes to the native stubs. */
    NATIVE_TRANSPOSE_KIB(1, 1, 1, 32, 2048, 1 << 30),
    /** The same for a copy of runs of up to a page, and for a cast between float32 and a narrower type. */
    NATIVE_RUN_KIB(1, 1, 1, 128, 1 << 30),
    /** The same for any other pattern of elements. */
    NATIVE_SHUFFLE_KIB(1, 1, 1, 128, 1 << 30),
    /** The same for a gather or a scatter by index. */
    NATIVE_INDEX_KIB(1, 1, 1, 128, 8192, 1 << 30),
    /** The same for a formula or a reduction. */
    NATIVE_FORMULA_KIB(1, 1, 1, 128, 1 << 30),
    /** The job from which a transpose goes through a scratch tile. */
    STAGE_KIB(16384, 16384, 128, 2048, 16384, 1 << 30),
    /** The job from which the native stubs write past the caches. */
    STREAM_KIB(16384, 16384, 128, 8192, 16384, 24576, 65536, 1 << 30),
    /** The size of a tile. */
    TILE_KIB(128, 128, 16, 32, 64, 128),
    /** The size of a tile that is staged for a transpose. */
    TRANSPOSE_TILE_KIB(256, 256, 64, 128, 256, 384),
    /** The scratch memory that a tile of a formula may fill. */
    FORMULA_TILE_KIB(64, 64, 16, 32, 64, 128, 256),
    /** How far a tile runs along the source. */
    TILE_RUN_BYTES(1024, 1024, 256, 512, 1024),
    /** The vector width of the kernel that selects by a mask. */
    SELECT_BITS(256, 512, 128, 256, 512),
    /** The least work that is worth a thread. */
    THREAD_KIB(256, 256, 64, 128, 256, 512, 1024, 4096);

    private final int narrowDefault;
    private final int wideDefault;

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<Integer> candidates;

    Knob(int narrowDefault, int wideDefault, Integer... candidates) {
        this.narrowDefault = narrowDefault;
        this.wideDefault = wideDefault;
        this.candidates = List.of(candidates);
    }

    int defaultAt(int vectorBits) {
        return vectorBits >= 512 ? wideDefault : narrowDefault;
    }

    /** The only values that this knob may take. */
    public List<Integer> candidates() {
        return candidates;
    }

    /** The name in a profile, such as {@code run-bits}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
