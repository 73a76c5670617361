package dev.weft.memory.plan;

/** Indented text, in which a plan explains itself. */
public final class Outline {
    private final StringBuilder text;
    private final int depth;

    public Outline() {
        this(new StringBuilder(), 0);
    }

    private Outline(StringBuilder text, int depth) {
        this.text = text;
        this.depth = depth;
    }

    /** Adds a line, and returns where to write what belongs under it. */
    public Outline add(String line) {
        text.append(text.isEmpty() ? "" : "\n").repeat("  ", depth).append(line);
        return new Outline(text, depth + 1);
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
