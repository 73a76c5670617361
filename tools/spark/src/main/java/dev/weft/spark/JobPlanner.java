package dev.weft.spark;

import dev.weft.memory.checkpoint.Reshard;
import java.io.IOException;
import java.io.Serializable;

/** What travels to the executors: not a plan, but the few words from which each works out the same one. */
interface JobPlanner extends Serializable {
    Reshard plan() throws IOException;
}
