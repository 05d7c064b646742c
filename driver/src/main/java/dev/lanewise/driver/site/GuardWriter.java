package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.IF_ACMPEQ;
import static org.objectweb.asm.Opcodes.IF_ACMPNE;

import dev.lanewise.core.bytecode.Guard;
import dev.lanewise.core.bytecode.Source;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Writes a site's guards. Each is checked as soon as its sources are there, since fetching a field
 * relies on the guards of its holder.
 */
final class GuardWriter {
    private final List<Guard> pending;
    private final Set<Source> available = new HashSet<>();
    private final SiteClass siteClass;
    private final GeneratorAdapter code;
    private final Consumer<Source> push;
    private final Label failed;

    GuardWriter(
            List<Guard> guards,
            SiteClass siteClass,
            GeneratorAdapter code,
            Consumer<Source> push,
            Label failed) {
        pending = new ArrayList<>(guards);
        this.siteClass = siteClass;
        this.code = code;
        this.push = push;
        this.failed = failed;
    }

    void checkAfterFetching(Source source) {
        available.add(source);
        List<Guard> due =
                pending.stream().filter(guard -> available.containsAll(guard.sources())).toList();
        pending.removeAll(due);
        due.forEach(this::check);
    }

    private void check(Guard guard) {
        switch (guard) {
            case Guard.NotNull _ -> {} // Fetching has seen to it.
            case Guard.Null(var reference) -> {
                push.accept(reference);
                code.ifNonNull(failed);
            }
            case Guard.Distinct(var first, var second) -> {
                push.accept(first);
                push.accept(second);
                code.visitJumpInsn(IF_ACMPEQ, failed);
            }
            case Guard.ExactClass(var object, var name) -> {
                pushClass(name);
                push.accept(object);
                code.invokeVirtual(
                        Type.getType(Object.class), Method.getMethod("Class getClass()"));
                code.visitJumpInsn(IF_ACMPNE, failed);
            }
            case Guard.InstanceOf(var object, var name) -> {
                pushClass(name);
                push.accept(object);
                code.invokeVirtual(
                        Type.getType(Class.class), Method.getMethod("boolean isInstance(Object)"));
                code.ifZCmp(GeneratorAdapter.EQ, failed);
            }
        }
    }

    private void pushClass(String name) {
        siteClass.push(code, new Reference.Named(name));
    }
}
