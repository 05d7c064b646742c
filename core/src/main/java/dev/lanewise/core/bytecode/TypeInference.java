package dev.lanewise.core.bytecode;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.Interpreter;

/**
 * Infers the types of locals in code without frames. Arrays of primitives are exact and all other
 * classes are one, so no class is loaded.
 */
final class TypeInference {
    /** The most that instructions times slots may come to, since a type is kept for each. */
    static final long MAX_SLOTS = 1 << 23;

    private static final BasicValue ALWAYS_NULL = new BasicValue(BasicInterpreter.NULL_TYPE);

    /** Starts the made-up class name of an object whose constructor has not run. */
    private static final String UNCONSTRUCTED = "new ";

    private final MethodNode method;
    private final Frame<BasicValue>[] frames;

    TypeInference(String owner, MethodNode method) {
        this.method = method;
        Analyzer<BasicValue> analyzer =
                new Analyzer<>(new Types()) {
                    @Override
                    protected Frame<BasicValue> newFrame(int locals, int stack) {
                        return new ConstructingFrame(locals, stack);
                    }
                };
        try {
            frames = analyzer.analyze(owner, method);
        } catch (AnalyzerException e) {
            throw new IllegalArgumentException(
                    "invalid bytecode in " + owner + "." + method.name + ": " + e.getMessage(), e);
        }
    }

    /** By slot, a {@link Local#descriptor}; empty if the slot holds nothing that can be passed. */
    List<Optional<String>> localsBefore(AbstractInsnNode instruction) {
        Frame<BasicValue> frame = frames[method.instructions.indexOf(instruction)];
        List<Optional<String>> slots = new ArrayList<>();
        for (int slot = 0; slot < frame.getLocals(); slot++) {
            BasicValue value = frame.getLocal(slot);
            slots.add(
                    value.getType() == null || isUnconstructed(value)
                            ? Optional.empty()
                            : Optional.of(LocalTypes.erase(value.getType().getDescriptor())));
        }
        return slots;
    }

    private static BasicValue unconstructed(int origin) {
        return new BasicValue(Type.getObjectType(UNCONSTRUCTED + origin));
    }

    private static boolean isUnconstructed(BasicValue value) {
        return value.isReference() && value.getType().getInternalName().startsWith(UNCONSTRUCTED);
    }

    private final class Types extends BasicInterpreter {
        Types() {
            super(Opcodes.ASM9);
        }

        @Override
        public @Nullable BasicValue newValue(@Nullable Type type) {
            return type != null && type.getSort() == Type.ARRAY
                    ? new BasicValue(Type.getType(LocalTypes.erase(type.getDescriptor())))
                    : super.newValue(type);
        }

        @Override
        public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
            return local == 0 && method.name.equals("<init>")
                    ? unconstructed(-1)
                    : super.newParameterValue(isInstanceMethod, local, type);
        }

        @Override
        public BasicValue newOperation(AbstractInsnNode node) throws AnalyzerException {
            return switch (node.getOpcode()) {
                case Opcodes.ACONST_NULL -> ALWAYS_NULL;
                case Opcodes.NEW -> unconstructed(method.instructions.indexOf(node));
                default -> super.newOperation(node);
            };
        }

        @Override
        public @Nullable BasicValue binaryOperation(
                AbstractInsnNode node, BasicValue left, BasicValue right) throws AnalyzerException {
            if (node.getOpcode() == Opcodes.AALOAD && left.equals(ALWAYS_NULL)) {
                return ALWAYS_NULL;
            }
            if (node.getOpcode() == Opcodes.AALOAD && left.getType().getSort() == Type.ARRAY) {
                return newValue(Type.getType(left.getType().getDescriptor().substring(1)));
            }
            return super.binaryOperation(node, left, right);
        }

        @Override
        public BasicValue merge(BasicValue a, BasicValue b) {
            if (a.equals(b)) {
                return a;
            }
            if (!a.isReference() || !b.isReference() || isUnconstructed(a) || isUnconstructed(b)) {
                return BasicValue.UNINITIALIZED_VALUE;
            }
            return a.equals(ALWAYS_NULL)
                    ? b
                    : b.equals(ALWAYS_NULL) ? a : BasicValue.REFERENCE_VALUE;
        }
    }

    /** A frame in which a constructor's call initializes every copy of its receiver. */
    private static final class ConstructingFrame extends Frame<BasicValue> {
        ConstructingFrame(int locals, int stack) {
            super(locals, stack);
        }

        @Override
        public void execute(AbstractInsnNode node, Interpreter<BasicValue> types)
                throws AnalyzerException {
            if (node instanceof MethodInsnNode call && call.name.equals("<init>")) {
                initialize(getStack(getStackSize() - 1 - Type.getArgumentCount(call.desc)));
            }
            super.execute(node, types);
        }

        private void initialize(BasicValue receiver) {
            for (int slot = 0; slot < getLocals(); slot++) {
                if (getLocal(slot).equals(receiver)) {
                    setLocal(slot, BasicValue.REFERENCE_VALUE);
                }
            }
            for (int depth = 0; depth < getStackSize(); depth++) {
                if (getStack(depth).equals(receiver)) {
                    setStack(depth, BasicValue.REFERENCE_VALUE);
                }
            }
        }
    }
}
