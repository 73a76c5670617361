package dev.weft.memory.kernel.stubs;

/** The instructions that native kernels use, and what a gather can do with them. */
public enum Simd {
    AVX2("AVX2", 32, 16),
    AVX_512("AVX-512", 64, 64);

    private final String title;
    private final int vectorBytes;
    private final int loadBytes;

    Simd(String title, int vectorBytes, int loadBytes) {
        this.title = title;
        this.vectorBytes = vectorBytes;
        this.loadBytes = loadBytes;
    }

    public int vectorBytes() {
        return vectorBytes;
    }

    /** A gather shuffles so many adjacent bytes at a time, so its block must span that much of the source. */
    public int loadBytes() {
        return loadBytes;
    }

    /** Whether a store can leave bytes out. If not, a gather's lines have no gaps, and are a vector long or more. */
    public boolean masksStores() {
        return this == AVX_512;
    }

    @Override
    public String toString() {
        return title;
    }
}
