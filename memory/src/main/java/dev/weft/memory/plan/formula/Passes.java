package dev.weft.memory.plan.formula;

import dev.weft.memory.DType;
import dev.weft.memory.expression.Node;
import dev.weft.memory.expression.Op;
import dev.weft.memory.kernel.formula.Instruction;
import dev.weft.memory.kernel.formula.Lowering;
import dev.weft.memory.kernel.formula.Routine;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Groups the nodes of a region into passes over a tile. Most formulas are one. A part that lies under a broadcast gets its
 * own, over fewer axes, and a formula that is too long for one kernel is cut into several.
 */
final class Passes {
    /** Within what the JIT inlines, and short enough that it compiles soon. */
    private static final int HIGHEST_COST = 120;

    /** A part that costs no more than its store and its load would is computed where it is used. */
    private static final int COST_OF_HOISTING = 6;

    /** Machine code widens float16 as it loads it, and so does Java where a row repeats one. */
    private static final int COST_OF_ONE_FLOAT16 = 2;

    private static final long ALL_AXES = -1;

    /**
     * A routine, and the nodes that it reads and writes.
     *
     * @param axes one bit for each axis that it runs along
     */
    record Pass(long axes, List<Integer> inputs, List<Integer> outputs, List<Instruction> instructions) {}

    private final List<Node> nodes;
    private final long[] axes;
    private final int[] costs;

    /** The nodes that a pass can read: leaves, and the outputs of earlier passes. */
    private final BitSet stored = new BitSet();

    private final List<Pass> passes = new ArrayList<>();

    private Passes(List<Node> nodes, Region region, boolean isNative) {
        this.nodes = nodes;
        this.axes = new long[nodes.size()];
        this.costs = new int[nodes.size()];
        for (int k = 0; k < axes.length; k++) {
            Node node = nodes.get(k);
            if (node.op() == Op.LEAF) {
                axes[k] = region.axesOf(node.first());
                stored.set(k);
            }
            for (int position = 0; position < node.op().arity(); position++) {
                axes[k] |= axes[node.argument(position)];
            }
            costs[k] = node.op().arity() == 0 ? 0 : Lowering.cost(nodes, k);
        }
        axes[axes.length - 1] = ALL_AXES;
        long alongRows = 1L << (region.extents().length - 1);
        for (int k = 0; k < axes.length; k++) {
            for (int position = 0; position < nodes.get(k).op().arity(); position++) {
                int argument = nodes.get(k).argument(position);
                boolean repeats = (axes[k] & ~axes[argument] & alongRows) != 0;
                if ((isNative || repeats) && widensFloat16(nodes.get(argument))) {
                    costs[argument] = COST_OF_ONE_FLOAT16;
                }
            }
        }
    }

    private boolean widensFloat16(Node node) {
        Node from = nodes.get(node.op() == Op.CAST ? node.first() : 0);
        return node.op() == Op.CAST
                && node.dtype() == DType.FLOAT32
                && from.op() == Op.LEAF
                && from.dtype() == DType.FLOAT16;
    }

    /** The last pass writes the last node, and nothing else. */
    static List<Pass> of(List<Node> nodes, Region region, boolean isNative) {
        Passes passes = new Passes(nodes, region, isNative);
        for (long part : passes.hoisted(region)) {
            passes.add(part);
        }
        passes.add(ALL_AXES);
        return passes.passes;
    }

    /** The sets of axes whose nodes get a pass of their own, with the smaller first. */
    private List<Long> hoisted(Region region) {
        List<Long> hoisted = new ArrayList<>();
        BitSet counted = new BitSet();
        for (int first = 0; first < axes.length; first = counted.nextClearBit(first)) {
            long cost = 0;
            for (int k = first; k < axes.length; k++) {
                if (axes[k] == axes[first]) {
                    cost += costs[k];
                    counted.set(k);
                }
            }
            double share = (double) region.size(axes[first]) / region.size();
            if (cost * (1 - share) > COST_OF_HOISTING) {
                int place = 0;
                while (place < hoisted.size() && Long.bitCount(hoisted.get(place)) < Long.bitCount(axes[first])) {
                    place++;
                }
                hoisted.add(place, axes[first]);
            }
        }
        return hoisted;
    }

    /** Computes the nodes with these axes that others use, by way of any that are not stored yet. */
    private void add(long part) {
        // For each node, the last that needs it. That is 0 if none does, and the largest int if it outlasts the part.
        int[] lastUse = new int[axes.length];
        lastUse[axes.length - 1] = part == ALL_AXES ? Integer.MAX_VALUE : 0;
        for (int k = axes.length - 1; k >= 0; k--) {
            for (int position = 0; position < nodes.get(k).op().arity() && !stored.get(k); position++) {
                int argument = nodes.get(k).argument(position);
                if (axes[argument] == part && axes[k] != part) {
                    lastUse[argument] = Integer.MAX_VALUE;
                } else if (lastUse[k] > 0) {
                    lastUse[argument] = Math.max(lastUse[argument], k);
                }
            }
        }
        List<Integer> run = new ArrayList<>();
        for (int k = 0; k < axes.length; k++) {
            if (lastUse[k] > 0 && nodes.get(k).op().arity() > 0 && !stored.get(k)) {
                run.add(k);
            }
        }
        while (!run.isEmpty()) {
            finish(part, run.subList(0, longestFitting(run, lastUse)), lastUse);
        }
    }

    /** How many of the first nodes make one pass. More may fit where fewer do not, since they use up results. */
    private int longestFitting(List<Integer> run, int[] lastUse) {
        int longest = 1;
        int cost = Math.max(costs[run.getFirst()], 1);
        for (int count = 2; count <= run.size(); count++) {
            List<Integer> first = run.subList(0, count);
            cost += Math.max(costs[first.getLast()], 1);
            int inputs = inputsOf(first).size();
            if (cost > HIGHEST_COST || inputs >= Routine.MOST_PORTS) {
                break;
            }
            longest = inputs + outputsOf(first, lastUse).size() <= Routine.MOST_PORTS ? count : longest;
        }
        return longest;
    }

    private List<Integer> inputsOf(List<Integer> run) {
        List<Integer> inputs = new ArrayList<>();
        for (int node : run) {
            for (int position = 0; position < nodes.get(node).op().arity(); position++) {
                int argument = nodes.get(node).argument(position);
                if (stored.get(argument) && !inputs.contains(argument)) {
                    inputs.add(argument);
                }
            }
        }
        return inputs;
    }

    private static List<Integer> outputsOf(List<Integer> run, int[] lastUse) {
        List<Integer> outputs = new ArrayList<>();
        for (int node : run) {
            if (lastUse[node] > run.getLast()) {
                outputs.add(node);
            }
        }
        return outputs;
    }

    /** Makes a pass of a run of nodes, and empties it. */
    private void finish(long part, List<Integer> run, int[] lastUse) {
        List<Integer> inputs = inputsOf(run);
        List<Integer> outputs = outputsOf(run, lastUse);
        passes.add(new Pass(part, inputs, outputs, Lowering.of(nodes, inputs, outputs)));
        for (int output : outputs) {
            stored.set(output);
        }
        run.clear();
    }
}
