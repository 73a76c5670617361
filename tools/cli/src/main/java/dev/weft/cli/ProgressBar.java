package dev.weft.cli;

import java.io.PrintWriter;

/** A line that shows how far a job is, and is wiped when it ends. It appears only on a terminal. */
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 40;
    private static final String WIPE = "\r\033[K";

    private final boolean terminal;
    private final PrintWriter err;
    private int shown = -1;

    ProgressBar(PrintWriter err) {
        // Java can only tell whether stdin and stdout are terminals, so the launcher looks at stderr.
        this(err, Boolean.getBoolean("weft.terminal"));
    }

    ProgressBar(PrintWriter err, boolean terminal) {
        this.terminal = terminal;
        this.err = err;
    }

    void show(double fraction) {
        int percent = (int) (100 * fraction);
        boolean doneAtOnce = shown < 0 && percent == 100;
        if (terminal && percent != shown && !doneAtOnce) {
            shown = percent;
            int filled = WIDTH * percent / 100;
            err.append("\r[" + "#".repeat(filled) + " ".repeat(WIDTH - filled) + "] " + percent + "%")
                    .flush();
        }
    }

    @Override
    public void close() {
        if (shown >= 0) {
            err.append(WIPE).flush();
        }
    }
}
