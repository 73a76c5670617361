package dev.weft.bench.workload;

import com.google.gson.JsonElement;
import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Tensor;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A part of an expression, parsed so that no JSON is read on the clock. */
sealed interface Term {
    /** Makes the calls of the public API that a user would. */
    Formula build(List<Tensor> inputs);

    record Literal(Number value) implements Term {
        @Override
        public Formula build(List<Tensor> inputs) {
            return Formula.of(value);
        }
    }

    record Input(int number) implements Term {
        @Override
        public Formula build(List<Tensor> inputs) {
            return Formula.of(inputs.get(number));
        }
    }

    record View(Term operand, List<JsonElement> steps, UnaryOperator<Formula> calls) implements Term {
        @Override
        public Formula build(List<Tensor> inputs) {
            return calls.apply(operand.build(inputs));
        }
    }

    record Cast(Term operand, DType to) implements Term {
        @Override
        public Formula build(List<Tensor> inputs) {
            return operand.build(inputs).cast(to);
        }
    }

    record Where(Term condition, Term chosen, Term otherwise) implements Term {
        @Override
        public Formula build(List<Tensor> inputs) {
            return Formula.where(condition.build(inputs), chosen.build(inputs), otherwise.build(inputs));
        }
    }

    record Call(Operator operator, List<Term> operands) implements Term {
        @Override
        public Formula build(List<Tensor> inputs) {
            Formula first = operands.getFirst().build(inputs);
            return operator.build(
                    first, operands.size() == 1 ? first : operands.getLast().build(inputs));
        }
    }

    /** Reads a part of an expression over so many inputs. */
    static Term parse(JsonElement json, int inputs) {
        if (!json.isJsonArray()) {
            return new Literal(Json.number(json));
        }
        List<JsonElement> parts = Json.list(json);
        String name = Steps.name(parts);
        if (Json.find(name, Reducer.values()).isPresent()) {
            throw new IllegalArgumentException("the reduction \"" + name + "\" must be the root of its expression");
        }
        List<JsonElement> arguments = parts.stream().skip(1).toList();
        if (name.equals("view") && !arguments.isEmpty()) {
            List<JsonElement> steps = arguments.subList(1, arguments.size());
            return new View(parse(arguments.getFirst(), inputs), steps, Steps.parse(steps, Map.of()));
        }
        return switch (name + "/" + arguments.size()) {
            case "input/1" -> {
                long number = Json.integer(arguments.getFirst());
                if (number < 0 || number >= inputs) {
                    throw new IllegalArgumentException("the inputs are 0 to " + (inputs - 1) + ", not " + number);
                }
                yield new Input((int) number);
            }
            case "cast/2" -> new Cast(parse(parts.get(1), inputs), Json.choice(parts.get(2), DType.values()));
            case "where/3" ->
                new Where(parse(parts.get(1), inputs), parse(parts.get(2), inputs), parse(parts.get(3), inputs));
            default ->
                new Call(
                        Json.find(name, Operator.values())
                                .filter(operator -> operator.arity == arguments.size())
                                .orElseThrow(() -> new IllegalArgumentException(
                                        "no operation \"" + name + "\" takes " + arguments.size() + " arguments")),
                        arguments.stream().map(part -> parse(part, inputs)).toList());
        };
    }
}
