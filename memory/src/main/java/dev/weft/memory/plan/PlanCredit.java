package dev.weft.memory.plan;

/**
 * Decides whether a small copy gets a plan, or runs as a {@link DirectCopy}.
 *
 * <p>A plan pays only if its shape comes again, which nobody knows beforehand. So plans are bought on credit. A program
 * starts with enough for some dozens, and earns more with the time that its direct copies lose. A shape that keeps coming
 * thus soon has its plan, and shapes that never do spend a small share of their time on plans.
 */
public final class PlanCredit {
    /** About what it takes to make a plan. A copy that would lose more than this gets one at once. */
    private static final long PLAN_NANOS = 8000;

    /** A plan's price in lost time, which keeps planning to a sixteenth of that. */
    private static final long PRICE = 16 * PLAN_NANOS;

    /** Racy: a lost update only moves the next plan, and both ways give the same bits. */
    private static long credit = 64 * PRICE;

    private static boolean ranOut;

    private PlanCredit() {}

    /** Whether a plan has ever been refused, as it is in a program whose shapes keep changing. */
    public static boolean hasRunOut() {
        return ranOut;
    }

    /** Whether to make a plan in place of this copy. */
    public static boolean buysPlan(DirectCopy copy) {
        long loss = copy.loss();
        if (loss >= PLAN_NANOS) {
            return true;
        }
        long earned = credit + loss;
        credit = earned >= PRICE ? earned - PRICE : earned;
        ranOut |= earned < PRICE;
        return earned >= PRICE;
    }
}
