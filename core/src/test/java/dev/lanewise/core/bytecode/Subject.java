package dev.lanewise.core.bytecode;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.interpret.Interpreter;
import dev.lanewise.core.interpret.Memory;
import dev.lanewise.core.ir.Verifier;
import dev.lanewise.testing.JavaSource;
import dev.lanewise.testing.Segments;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** A class named {@code Subject} whose loops a test looks at. */
record Subject(ClassNode node) {
    /** Compiles the members of the class with debug information. */
    static Subject compile(String members) {
        return parse(bytesOf(members), ClassReader.EXPAND_FRAMES);
    }

    static byte[] bytesOf(String members) {
        return JavaSource.compile("class Subject {" + members + "}", "-g").get("Subject");
    }

    static Subject parse(byte[] bytes, int options) {
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, options);
        return new Subject(node);
    }

    /** A class of the oldest version, with one static method {@code run}. */
    static Subject assemble(String descriptor, int locals, Consumer<MethodVisitor> code) {
        ClassNode node = new ClassNode();
        node.visit(Opcodes.V1_1, 0, "Subject", null, "java/lang/Object", null);
        MethodVisitor method = node.visitMethod(Opcodes.ACC_STATIC, "run", descriptor, null, null);
        code.accept(method);
        method.visitMaxs(8, locals);
        return new Subject(node);
    }

    private byte[] bytes() {
        ClassWriter writer = new ClassWriter(0);
        node.accept(writer);
        return writer.toByteArray();
    }

    RawMethod method(String name) {
        return new RawClass(bytes())
                .methods().stream()
                        .filter(each -> each.name().equals(name))
                        .findFirst()
                        .orElseThrow();
    }

    List<BytecodeLoop> loops(String name) {
        return LoopFinder.find(method(name));
    }

    BytecodeLoop loop(String name) {
        return loops(name).getLast();
    }

    /** Reads a loop with no other class in sight. */
    Outcome<JavaLoop> read(BytecodeLoop loop) {
        try {
            Optional<ClassFile> self = Optional.of(new ClassFile(bytes()));
            return LoopReader.read(
                    loop,
                    "run",
                    new ClassPathLinkage(
                            name -> self.filter(_ -> name.equals(node.name)), _ -> List.of()));
        } catch (ClassFile.MalformedException e) {
            throw new AssertionError(e);
        }
    }

    JavaLoop read(String name) {
        JavaLoop loop = read(loop(name)).orElseThrow();
        Verifier.verify(loop.function());
        return loop;
    }

    static Refusal refusalOf(Outcome<?> outcome) {
        return assertInstanceOf(Outcome.Refused.class, outcome).refusal();
    }

    /**
     * Interprets a loop that reads nothing but arrays and integers in locals.
     *
     * @param locals by slot
     * @return the bits of the state that it hands back
     */
    static List<Long> interpret(JavaLoop loop, Object... locals) {
        Memory memory = new Memory();
        long[] buffer = new long[loop.locals().state().size()];
        List<Long> arguments = new ArrayList<>();
        for (Argument argument : loop.arguments()) {
            arguments.add(
                    switch (argument) {
                        case Argument.Primitive(var source) ->
                                ((Number) locals[slotOf(source)]).longValue();
                        case Argument.Length(var array) ->
                                (long) Array.getLength(locals[slotOf(array)]);
                        case Argument.Elements(var array) ->
                                memory.map(Segments.of(locals[slotOf(array)]));
                        case Argument.StateBuffer() -> memory.map(Segments.of(buffer));
                    });
        }
        List<Long> result =
                new Interpreter(loop.function(), 1)
                        .run(memory, arguments.stream().mapToLong(Long::longValue).toArray())
                        .lanes();
        List<Long> state = new ArrayList<>();
        for (Local local : loop.locals().state()) {
            int index = state.size();
            long bits = result.isEmpty() ? buffer[index] : result.getFirst() >> (32 * index);
            state.add(local.isWide() ? bits : (int) bits);
        }
        return state;
    }

    private static int slotOf(Source source) {
        return ((Source.Variable) source).local().slot();
    }
}
