package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import dev.lanewise.core.Refusal.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.tree.MethodNode;

/** Searches a class and its supertypes for methods, as the JVM does. */
record Hierarchy(Linkage linkage) {
    /** A method, without its code, and the class that declares it. */
    record Declaration(ClassFile file, MethodNode method) {
        boolean is(int flags) {
            return (method.access & flags) != 0;
        }

        String packageName() {
            String name = file.internalName();
            return name.substring(0, name.lastIndexOf('/') + 1);
        }
    }

    ClassFile find(String name, String user) throws Untranslatable {
        return Untranslatable.unless(linkage.find(name, user));
    }

    /** The declaration in the nearest superclass, or else in the most specific interface. */
    Declaration lookUp(ClassFile start, Member method) throws Untranslatable {
        Set<String> seen = new HashSet<>();
        for (ClassFile type = start; seen.add(type.internalName()); ) {
            Optional<Declaration> own = declaredBy(type, method);
            if (own.isPresent()) {
                return own.orElseThrow();
            }
            if (type.superclass().isPresent()) {
                type = find(type.superclass().orElseThrow(), type.internalName());
            }
        }
        return inInterfaces(start, method);
    }

    private Declaration inInterfaces(ClassFile start, Member method) throws Untranslatable {
        List<Declaration> candidates = new ArrayList<>();
        Set<String> overridden = new HashSet<>();
        for (ClassFile type : supertypes(start)) {
            Optional<Declaration> found =
                    declaredBy(type, method).filter(it -> !it.is(ACC_PRIVATE | ACC_STATIC));
            if (found.isPresent()) {
                candidates.add(found.orElseThrow());
                supertypes(type).forEach(above -> overridden.add(above.internalName()));
            }
        }
        candidates.removeIf(candidate -> overridden.contains(candidate.file.internalName()));
        List<Declaration> defaults =
                candidates.stream().filter(it -> !it.is(ACC_ABSTRACT)).toList();
        if (candidates.isEmpty() || defaults.size() > 1) {
            throw new Untranslatable(Kind.CALL, "the method is missing");
        }
        return (defaults.isEmpty() ? candidates : defaults).getFirst();
    }

    /** All that a class extends or implements, however indirectly. */
    List<ClassFile> supertypes(ClassFile start) throws Untranslatable {
        List<ClassFile> found = new ArrayList<>(List.of(start));
        Set<String> seen = new HashSet<>(Set.of(start.internalName()));
        for (int next = 0; next < found.size(); next++) {
            ClassFile type = found.get(next);
            for (String parent : type.directSupertypes()) {
                if (seen.add(parent)) {
                    found.add(find(parent, type.internalName()));
                }
            }
        }
        return found.subList(1, found.size());
    }

    private static Optional<Declaration> declaredBy(ClassFile type, Member method) {
        return type.method(method.name(), method.descriptor())
                .map(node -> new Declaration(type, node));
    }
}
