package dev.weft.api;

import static japicmp.model.JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_SUPERCLASS;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_TO_CLASS;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_ABSTRACT_NOW_DEFAULT;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_NOW_ABSTRACT;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_NOW_FINAL;
import static java.util.stream.Collectors.joining;

import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.cmp.JarArchiveComparatorOptions.ClassPathMode;
import japicmp.filter.ClassFilter;
import japicmp.model.AccessModifier;
import japicmp.model.JApiBehavior;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.model.JApiHasAccessModifier;
import japicmp.model.JApiParameter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import javassist.CtClass;
import javassist.Modifier;
import javassist.NotFoundException;

/**
 * Lists the changes that break a user's source or binaries. japicmp finds them, and this class adds what it does not
 * know of: modules and sealed types.
 */
public final class ApiCheck {
    /** These harm only those who implement or extend a type. */
    private static final Set<JApiCompatibilityChangeType> BREAKS_SUBTYPES = Set.of(
            METHOD_ADDED_TO_INTERFACE,
            METHOD_ABSTRACT_ADDED_TO_CLASS,
            METHOD_ABSTRACT_ADDED_IN_SUPERCLASS,
            METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE,
            METHOD_NOW_ABSTRACT,
            METHOD_NOW_FINAL);

    private final SortedSet<String> breaks = new TreeSet<>();

    private ApiCheck() {}

    /** Takes the folder of the old jars, that of the new, and the list of the breaks that are meant. */
    public static void main(String[] args) throws IOException {
        Build before = Build.in(Path.of(args[0]));
        List<String> breaks = breaks(before, Build.in(Path.of(args[1])));
        List<String> objections = ListedBreaks.objections(Files.readString(Path.of(args[2])), breaks);
        if (!objections.isEmpty()) {
            objections.forEach(System.out::println);
            System.out.println("Undo each break, or list it in " + args[2] + " as: BREAK because REASON");
            System.exit(1);
        }
        System.out.println("Compatible: " + String.join(", ", before.exports().keySet()));
        System.out.println("Breaks that are listed with a reason: " + breaks.size());
    }

    static List<String> breaks(Build before, Build after) {
        if (before.exports().isEmpty()) {
            throw new IllegalArgumentException("the baseline exports nothing: " + before.jars());
        }
        ApiCheck check = new ApiCheck();
        before.exports().forEach((name, module) -> {
            if (!module.equals(after.exports().get(name))) {
                check.breaks.add(name + ": no longer exported by " + module);
            }
        });
        compare(before, after).forEach(check::inspect);
        return List.copyOf(check.breaks);
    }

    private static List<JApiClass> compare(Build before, Build after) {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.setNoAnnotations(true);
        options.setClassPathMode(ClassPathMode.TWO_SEPARATE_CLASSPATHS);
        options.setOldClassPath(before.classPath());
        options.setNewClassPath(after.classPath());
        ClassFilter internal = type -> !isVisible(type) || !before.exports().containsKey(type.getPackageName());
        options.getFilters().getExcludes().add(internal);
        return new JarArchiveComparator(options).compare(before.archives(), after.archives());
    }

    private void inspect(JApiClass type) {
        if (type.getOldClass().isEmpty()) {
            return;
        }
        String name = type.getFullyQualifiedName();
        if (type.getNewClass().isEmpty()) {
            breaks.add(name + ": class removed");
            return;
        }
        boolean open = isOpenToSubtypes(type.getOldClass().get());
        if (open && isSealed(type.getNewClass().get())) {
            breaks.add(name + ": now sealed");
        }
        note(name, type, open);
        note(name, type.getSuperclass(), open);
        type.getInterfaces().forEach(each -> note(name + " as " + each.getFullyQualifiedName(), each, open));
        type.getFields().stream()
                .filter(ApiCheck::counts)
                .forEach(field -> note(name + "." + field.getName(), field, open));
        Stream.<JApiBehavior>concat(type.getConstructors().stream(), type.getMethods().stream())
                .filter(ApiCheck::counts)
                .forEach(member -> note(name + "." + signature(member), member, open));
        type.getMethods().stream()
                .filter(ApiCheck::counts)
                .forEach(method -> note(name + "." + signature(method), method.getReturnType(), open));
    }

    /** Whether a member is new or was visible. japicmp reports some changes of hidden ones too. */
    private static boolean counts(JApiHasAccessModifier member) {
        return member.getAccessModifier()
                .getOldModifier()
                .map(access -> access == AccessModifier.PUBLIC || access == AccessModifier.PROTECTED)
                .orElse(true);
    }

    private void note(String where, JApiCompatibility part, boolean open) {
        for (JApiCompatibilityChange change : part.getCompatibilityChanges()) {
            // A default for an old method can clash with a user's other interfaces no more than a new default can.
            boolean compatible = (change.isBinaryCompatible() && change.isSourceCompatible())
                    || change.getType() == METHOD_ABSTRACT_NOW_DEFAULT;
            if (!compatible && (open || !BREAKS_SUBTYPES.contains(change.getType()))) {
                breaks.add(where + ": "
                        + change.getType().name().toLowerCase(Locale.ROOT).replace('_', ' '));
            }
        }
        if (part instanceof JApiBehavior member) {
            member.getParameters().forEach(parameter -> note(where, parameter, open));
        }
    }

    private static String signature(JApiBehavior member) {
        String parameters =
                member.getParameters().stream().map(JApiParameter::getType).collect(joining(", "));
        return member.getName().replaceAll(".*[.$]", "") + "(" + parameters + ")";
    }

    /** A public type that is nested in a hidden one is hidden too. */
    private static boolean isVisible(CtClass type) {
        try {
            CtClass outer = type.getDeclaringClass();
            return isVisible(type.getModifiers()) && (outer == null || isVisible(outer));
        } catch (NotFoundException e) {
            throw new IllegalStateException("cannot find the class around " + type.getName(), e);
        }
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static boolean isOpenToSubtypes(CtClass type) {
        if (isSealed(type) || Modifier.isFinal(type.getModifiers())) {
            return false;
        }
        return type.isInterface()
                || Arrays.stream(type.getDeclaredConstructors()).anyMatch(each -> isVisible(each.getModifiers()));
    }

    private static boolean isSealed(CtClass type) {
        return type.getAttribute("PermittedSubclasses") != null;
    }
}
