package dev.weft.bench.workload;

import com.google.gson.JsonElement;
import dev.weft.views.Layout;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Makes a user's layout, by a constructor or by a static method, from arguments in JSON. */
final class LayoutMaker {
    private LayoutMaker() {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Call(Executable maker, Object[] arguments) {}

    /** The name is a class's, or {@code Class::method}. Whatever goes wrong is an {@link IllegalArgumentException}. */
    static Layout make(String name, List<JsonElement> arguments, ClassPath classPath) {
        String[] parts = name.split("::", 2);
        try {
            Class<?> type = classPath.load(parts[0].strip());
            List<? extends Executable> makers =
                    parts.length == 1 ? constructors(type) : methods(type, parts[1].strip());
            return invoke(choose(name, makers, arguments));
        } catch (ExceptionInInitializerError e) {
            throw threw("the static initialiser of " + name, e.getCause() == null ? e : e.getCause());
        } catch (UnsupportedClassVersionError e) {
            throw new IllegalArgumentException(name + " needs a newer Java: " + e.getMessage(), e);
        } catch (LinkageError | TypeNotPresentException | SecurityException e) {
            throw new IllegalArgumentException(name + " cannot be loaded: " + Thrown.describe(e), e);
        }
    }

    private static List<Constructor<?>> constructors(Class<?> type) {
        String otherWay = "; name a static method that returns one, as \"" + type.getName() + "::method\"";
        if (!Layout.class.isAssignableFrom(type)) {
            throw new IllegalArgumentException(
                    type.getName() + " does not implement " + Layout.class.getName() + otherWay);
        }
        if (Modifier.isAbstract(type.getModifiers()) || type.isEnum()) {
            throw new IllegalArgumentException(type.getName() + " has no constructor that makes a layout" + otherWay);
        }
        if (type.isMemberClass() && !Modifier.isStatic(type.getModifiers())) {
            throw new IllegalArgumentException(type.getName() + " is an inner class, and must be static");
        }
        return List.of(type.getDeclaredConstructors());
    }

    private static List<Method> methods(Class<?> type, String name) {
        List<Method> methods = Arrays.stream(type.getDeclaredMethods())
                .filter(method -> method.getName().equals(name) && Modifier.isStatic(method.getModifiers()))
                .filter(method -> Layout.class.isAssignableFrom(method.getReturnType()))
                .toList();
        if (methods.isEmpty()) {
            throw new IllegalArgumentException(
                    type.getName() + " has no static method \"" + name + "\" that returns a layout");
        }
        return methods;
    }

    /** The one that takes the arguments, or the only public one of several that do. */
    private static Call choose(String name, List<? extends Executable> makers, List<JsonElement> arguments) {
        List<Call> calls = new ArrayList<>();
        List<String> misfits = new ArrayList<>();
        for (Executable maker : makers.stream()
                .sorted(Comparator.comparing(LayoutMaker::signature))
                .toList()) {
            try {
                calls.add(new Call(maker, converted(maker.getParameters(), arguments)));
            } catch (IllegalArgumentException e) {
                misfits.add(signature(maker) + " " + e.getMessage());
            }
        }
        if (calls.isEmpty()) {
            throw new IllegalArgumentException("the arguments do not fit " + name + ": " + String.join("; ", misfits));
        }
        List<Call> open = calls.stream()
                .filter(call -> Modifier.isPublic(call.maker().getModifiers()))
                .toList();
        List<Call> best = open.isEmpty() ? calls : open;
        if (best.size() > 1) {
            throw new IllegalArgumentException("the arguments fit "
                    + best.stream().map(call -> signature(call.maker())).collect(Collectors.joining(" and "))
                    + "; name a static method that calls one of them");
        }
        return best.getFirst();
    }

    private static Object[] converted(Parameter[] parameters, List<JsonElement> arguments) {
        if (parameters.length != arguments.size()) {
            throw new IllegalArgumentException("takes " + parameters.length + ", not " + arguments.size());
        }
        Object[] values = new Object[parameters.length];
        for (int k = 0; k < values.length; k++) {
            try {
                values[k] = Json.as(parameters[k].getParameterizedType(), arguments.get(k));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("refuses argument " + (k + 1) + ": " + e.getMessage(), e);
            }
        }
        return values;
    }

    private static Layout invoke(Call call) {
        String signature = signature(call.maker());
        Object made;
        try {
            call.maker().trySetAccessible();
            made = call.maker() instanceof Method method
                    ? method.invoke(null, call.arguments())
                    : ((Constructor<?>) call.maker()).newInstance(call.arguments());
        } catch (InvocationTargetException e) {
            throw threw(signature, e.getCause() == null ? e : e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(signature + " cannot be called: " + e.getMessage(), e);
        }
        if (!(made instanceof Layout layout)) {
            throw new IllegalArgumentException(signature + " returned null");
        }
        requireShapes(layout);
        return layout;
    }

    private static void requireShapes(Layout layout) {
        String name = layout.getClass().getName();
        boolean hasShapes;
        try {
            hasShapes = layout.shape() != null && layout.sourceShape() != null;
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            throw threw(name, e);
        }
        if (!hasShapes) {
            throw new IllegalArgumentException("the shape or the source shape of " + name + " is null");
        }
    }

    private static IllegalArgumentException threw(String who, Throwable thrown) {
        return new IllegalArgumentException(who + " failed: " + Thrown.describe(thrown));
    }

    private static String signature(Executable maker) {
        String name = maker instanceof Method
                ? maker.getName()
                : maker.getDeclaringClass().getSimpleName();
        return Arrays.stream(maker.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(Collectors.joining(", ", name + "(", ")"));
    }
}
