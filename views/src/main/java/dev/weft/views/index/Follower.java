package dev.weft.views.index;

/** What an {@link Evaluator} sends runs through: a stage, or compiled code that stands for some stages. */
public interface Follower {
    /** Maps a run that is not masked, and appends the result to {@code out}. */
    void follow(Runs in, int run, Runs out);
}
