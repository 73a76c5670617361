package dev.weft.views.inference;

import dev.weft.views.Shape;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * The layout of a buffer, which is still to be chosen from a list of candidates. A variable is immutable and equals only
 * itself. Its name serves messages.
 */
public final class Variable implements Expression {
    /** With one more, the usual layouts can be past the limit on candidates. */
    private static final int MOST_AXES = 5;

    /** The floats in a vector of 128, 256 and 512 bits. */
    private static final long[] USUAL_BLOCKS = {4, 8, 16};

    private final String name;
    private final Domain domain;

    /** The candidates as a value, so that like buffers share their tables. None listed means the usual ones. */
    record Domain(Shape shape, List<BufferLayout> listed) {
        List<BufferLayout> candidates() {
            return listed.isEmpty() ? BufferLayout.usual(shape, USUAL_BLOCKS) : listed;
        }
    }

    private Variable(String name, Domain domain) {
        this.name = Objects.requireNonNull(name, "name");
        this.domain = domain;
    }

    /**
     * Returns a new variable whose candidates are {@link BufferLayout#usual BufferLayout.usual(shape, 4, 8, 16)}.
     *
     * @throws IllegalArgumentException if the shape has elements, and more than 5 axes longer than 1
     */
    public static Variable of(String name, Shape shape) {
        int axes = Catalogue.longAxes(shape).size();
        if (axes > MOST_AXES) {
            throw AxisLists.refused(
                    "variable " + name,
                    shape,
                    axes + " axes longer than 1 are past the limit of " + MOST_AXES
                            + "; list its candidates with Variable.among");
        }
        return new Variable(name, new Domain(shape, List.of()));
    }

    /**
     * Returns a new variable with these candidates. One that is listed twice counts once.
     *
     * @throws IllegalArgumentException unless there are from 1 to 4,096 candidates, all of one shape
     */
    public static Variable among(String name, List<BufferLayout> candidates) {
        List<BufferLayout> listed = List.copyOf(new LinkedHashSet<>(candidates));
        if (listed.isEmpty() || listed.size() > Catalogue.MOST_CANDIDATES) {
            throw new IllegalArgumentException("variable " + name + " needs from 1 to " + Catalogue.MOST_CANDIDATES
                    + " candidates, not " + listed.size());
        }
        Shape shape = listed.getFirst().shape();
        for (BufferLayout candidate : listed) {
            if (!candidate.shape().equals(shape)) {
                throw AxisLists.refused("variable " + name, shape, "the candidate " + candidate + " has another shape");
            }
        }
        return new Variable(name, new Domain(shape, listed));
    }

    /** Returns the name, which need not be unique. */
    public String name() {
        return name;
    }

    @Override
    public Shape shape() {
        return domain.shape();
    }

    /** Returns the only layouts that this variable can take. */
    public List<BufferLayout> candidates() {
        return domain.candidates();
    }

    Domain domain() {
        return domain;
    }

    /** The error for asking after a variable that a system lacks. */
    static IllegalArgumentException absent(String operation, Expression asked, Set<Variable> present) {
        String name = asked.toString();
        boolean namesake = present.stream().anyMatch(other -> other.name.equals(name));
        return new IllegalArgumentException(operation + ": no constraint names "
                + (namesake ? "this " + name + ", but another variable of that name" : name));
    }

    /** Returns the name. */
    @Override
    public String toString() {
        return name;
    }
}
