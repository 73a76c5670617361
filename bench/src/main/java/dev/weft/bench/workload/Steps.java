package dev.weft.bench.workload;

import com.google.gson.JsonElement;
import dev.weft.views.Layout;
import dev.weft.views.PadMode;
import dev.weft.views.Viewable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Turns a workload's steps into calls of the public API, so that no JSON is read on the clock. */
final class Steps {
    private Steps() {}

    static <V extends Viewable<V>> UnaryOperator<V> parse(
            List<JsonElement> steps, Map<List<JsonElement>, Layout> ownLayouts) {
        List<UnaryOperator<V>> calls = steps.stream()
                .map(step -> Steps.<V>call(Json.list(step), ownLayouts))
                .toList();
        return source -> {
            V view = source;
            for (UnaryOperator<V> call : calls) {
                view = call.apply(view);
            }
            return view;
        };
    }

    /** Makes the user's layouts once, so that the check and the timed call share them, even if they are drawn at random. */
    static Map<List<JsonElement>, Layout> ownLayouts(List<JsonElement> steps, ClassPath classPath) {
        Map<List<JsonElement>, Layout> layouts = new HashMap<>();
        for (JsonElement json : steps) {
            List<JsonElement> step = Json.list(json);
            if (name(step).equals("layout")) {
                if (step.size() == 1) {
                    throw new IllegalArgumentException("the step \"layout\" needs the name of a class");
                }
                layouts.put(step, LayoutMaker.make(Json.text(step.get(1)), step.subList(2, step.size()), classPath));
            }
        }
        return layouts;
    }

    static String name(List<JsonElement> step) {
        return step.isEmpty() ? "" : Json.text(step.getFirst());
    }

    private static <V extends Viewable<V>> UnaryOperator<V> call(
            List<JsonElement> step, Map<List<JsonElement>, Layout> ownLayouts) {
        Layout own = ownLayouts.get(step);
        if (own != null) {
            return view -> view.view(own);
        }
        return switch (name(step) + "/" + (step.size() - 1)) {
            case "slice/1" -> {
                String text = Json.text(step.get(1));
                yield view -> view.slice(text);
            }
            case "permute/1" -> {
                int[] axes = Json.axes(step.get(1));
                yield view -> view.permute(axes);
            }
            case "reshape/1" -> {
                long[] extents = Json.integers(step.get(1));
                yield view -> view.reshape(extents);
            }
            case "broadcast/1" -> {
                long[] extents = Json.integers(step.get(1));
                yield view -> view.broadcast(extents);
            }
            case "flip/1" -> {
                int[] axes = Json.axes(step.get(1));
                yield view -> view.flip(axes);
            }
            case "roll/2" -> {
                int axis = Json.axis(step.get(1));
                long shift = Json.integer(step.get(2));
                yield view -> view.roll(axis, shift);
            }
            case "diagonal/3" -> {
                long offset = Json.integer(step.get(1));
                int axis1 = Json.axis(step.get(2));
                int axis2 = Json.axis(step.get(3));
                yield view -> view.diagonal(offset, axis1, axis2);
            }
            case "take/2" -> {
                int axis = Json.axis(step.get(1));
                long[] indices = Json.integers(step.get(2));
                yield view -> view.take(axis, indices);
            }
            case "pad/2", "pad/3" -> {
                long[][] widths =
                        Json.list(step.get(1)).stream().map(Json::integers).toArray(long[][]::new);
                PadMode mode = Json.choice(step.get(2), PadMode.values());
                Number fill = step.size() > 3 ? Json.number(step.get(3)) : 0L;
                yield mode == PadMode.CONSTANT ? view -> view.pad(widths, fill) : view -> view.pad(widths, mode);
            }
            case "tile/2" -> {
                long[] sizes = Json.integers(step.get(1));
                Number fill = Json.number(step.get(2));
                yield view -> view.tiles(sizes, fill);
            }
            case "halo/3", "halo/4" -> {
                long[] sizes = Json.integers(step.get(1));
                long[] halo = Json.integers(step.get(2));
                PadMode mode = Json.choice(step.get(3), PadMode.values());
                Number fill = step.size() > 4 ? Json.number(step.get(4)) : 0L;
                yield mode == PadMode.CONSTANT
                        ? view -> view.tiles(sizes, halo, fill)
                        : view -> view.tiles(sizes, halo, mode);
            }
            case "windows/4" -> {
                int axis = Json.axis(step.get(1));
                long size = Json.integer(step.get(2));
                long stride = Json.integer(step.get(3));
                long dilation = Json.integer(step.get(4));
                yield view -> view.windows(axis, size, stride, dilation);
            }
            case "morton/2" -> {
                int first = Json.axis(step.get(1));
                int last = Json.axis(step.get(2));
                yield view -> view.reshape(-1).view(Layout.morton(view.shape(), first, last));
            }
            case "swizzle/3" -> {
                int bits = Json.axis(step.get(1));
                int base = Json.axis(step.get(2));
                int shift = Json.axis(step.get(3));
                yield view -> view.reshape(-1).view(Layout.swizzled(view.shape(), bits, base, shift));
            }
            default -> throw new IllegalArgumentException("no step has the name and the arguments of " + step);
        };
    }
}
