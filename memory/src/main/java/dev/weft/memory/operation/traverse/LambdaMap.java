package dev.weft.memory.operation.traverse;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.kernel.map.Cursor;
import dev.weft.memory.kernel.map.MapLoop;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call of map or zip, as the body of a traversal. The function is an operator on {@code type}. */
public final class LambdaMap implements Consumer<Cursor> {
    private final Object function;
    private final DType type;
    private final int sources;
    private final long size;
    /** The first run tells the kinds of memory, which all runs share. Racy but safe: a loop has no state. */
    private @Nullable MapLoop loop;

    private LambdaMap(Object function, DType type, int sources, long size) {
        this.function = Objects.requireNonNull(function, "function");
        this.type = type;
        this.sources = sources;
        this.size = size;
    }

    public static void map(DType type, Expression source, Operand target, Object function, Threads threads) {
        Arguments arguments = new Arguments(() -> "map " + source.describe() + " to " + target.describe());
        run(
                arguments,
                List.of(TraversalOperand.read(source, type), TraversalOperand.written(target, type)),
                function,
                threads);
    }

    public static void zip(
            DType type, Expression first, Expression second, Operand target, Object function, Threads threads) {
        Arguments arguments = new Arguments(
                () -> "zip " + first.describe() + " and " + second.describe() + " to " + target.describe());
        List<TraversalOperand> operands = List.of(
                TraversalOperand.read(first, type),
                TraversalOperand.read(second, type),
                TraversalOperand.written(target, type));
        run(arguments, operands, function, threads);
    }

    private static void run(Arguments arguments, List<TraversalOperand> operands, Object function, Threads threads) {
        Traverser traverser = new Traverser(arguments, operands);
        DType type = operands.getFirst().type();
        traverser.run(
                threads,
                Settings.current(),
                new LambdaMap(
                        function, type, operands.size() - 1, traverser.shape().size()));
    }

    @Override
    public void accept(Cursor run) {
        MapLoop known = loop;
        if (known == null) {
            MapLoop.Key key = new MapLoop.Key(
                    function.getClass(),
                    type,
                    sources == 2,
                    run.memory(0).getClass(),
                    run.memory(sources - 1).getClass(),
                    run.memory(sources).getClass());
            known = MapLoop.COPIES.find(key, size);
            loop = known;
        }
        known.run(function, run);
    }
}
