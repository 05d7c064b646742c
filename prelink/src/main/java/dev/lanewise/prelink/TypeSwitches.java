package dev.lanewise.prelink;

import java.util.Arrays;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * Links a switch over type patterns to a chain of {@code instanceof} tests. The site takes a value
 * and the first case to try. It gives the case that matches, the number of cases if none does, or
 * -1 for null.
 */
final class TypeSwitches {
    private TypeSwitches() {}

    static AbstractInsnNode link(Host host, InvokeDynamicInsnNode site) {
        if (!Arrays.stream(site.bsmArgs).allMatch(label -> label instanceof Type)) {
            return site;
        }
        return host.addMethod("switch", site.desc, code -> write(code, site));
    }

    private static void write(Code code, InvokeDynamicInsnNode site) {
        int cases = site.bsmArgs.length;
        Label[] tests = Stream.generate(Label::new).limit(cases + 1L).toArray(Label[]::new);
        Label present = new Label();
        code.loadArg(0);
        code.ifNonNull(present);
        code.push(-1);
        code.returnValue();
        code.land(present);
        code.loadArg(1);
        code.visitTableSwitchInsn(0, cases, tests[cases], tests);
        for (int i = 0; i < cases; i++) {
            code.land(tests[i]);
            code.loadArg(0);
            code.instanceOf((Type) site.bsmArgs[i]);
            code.ifZCmp(Code.EQ, tests[i + 1]);
            code.push(i);
            code.returnValue();
        }
        code.land(tests[cases]);
        code.push(cases);
    }
}
