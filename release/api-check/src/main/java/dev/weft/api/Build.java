package dev.weft.api;

import japicmp.cmp.JApiCmpArchive;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One build of the libraries.
 *
 * @param exports the module of each package that is exported to everyone
 */
record Build(List<Path> jars, Map<String, String> exports) {
    /** Reads a folder of modular jars. */
    static Build in(Path folder) {
        List<ModuleReference> modules = List.copyOf(ModuleFinder.of(folder).findAll());
        Map<String, String> exports = new TreeMap<>();
        for (ModuleReference module : modules) {
            ModuleDescriptor descriptor = module.descriptor();
            descriptor.exports().stream()
                    .filter(export -> !export.isQualified())
                    .forEach(export -> exports.put(export.source(), descriptor.name()));
        }
        List<Path> jars = modules.stream()
                .map(module -> Path.of(module.location().orElseThrow()))
                .toList();
        return new Build(jars, exports);
    }

    List<String> classPath() {
        return jars.stream().map(Path::toString).toList();
    }

    List<JApiCmpArchive> archives() {
        return jars.stream()
                .map(jar -> new JApiCmpArchive(jar.toFile(), "n.a."))
                .toList();
    }
}
